#include "ui/plots/axes.hpp"

#include <QObject>
#include <algorithm>

namespace concord::ui {

std::vector<Axes> all_axes(const std::string& intensity_unit) {
    const QString unit = intensity_unit == "1/cm" ? "cm⁻¹" : QString::fromStdString(intensity_unit);
    const auto label = [&](const QString& quantity, const QString& more) {
        return unit.isEmpty() ? quantity : QString("%1 (%2%3)").arg(quantity, unit, more);
    };
    return {
        {QObject::tr("Log-log"), "q (Å⁻¹)", label("I", ""), true, true, 1, 0},
        {QObject::tr("Log I"), "q (Å⁻¹)", label("I", ""), false, true, 1, 0},
        {QObject::tr("Linear"), "q (Å⁻¹)", label("I", ""), false, false, 1, 0},
        {QObject::tr("Guinier"), "q² (Å⁻²)", label("I", ""), false, true, 2, 0},
        {QObject::tr("Kratky"), "q (Å⁻¹)", label("I q²", " Å⁻²"), false, false, 1, 2},
        {QObject::tr("Porod"), "q (Å⁻¹)", label("I q⁴", " Å⁻⁴"), false, false, 1, 4},
    };
}

int axes_index(const study::FigureStyle& style) {
    const auto* found = std::ranges::find(study::axes_names, style.axes);
    return found == study::axes_names.end() ? 0 : static_cast<int>(found - study::axes_names.begin());
}

Axes sesans_axes() {
    return {QObject::tr("Linear"), QObject::tr("spin-echo length (Å)"), "P (Å⁻² cm⁻¹)", false, false, 1, 0};
}

}  // namespace concord::ui
