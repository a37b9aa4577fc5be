#include "ui/plots/axes.hpp"

#include <QObject>
#include <algorithm>

namespace concord::ui {

std::vector<Axes> all_axes() {
    return {
        {QObject::tr("Log-log"), "q (Å⁻¹)", "I (cm⁻¹)", true, true, 1, 0},
        {QObject::tr("Log I"), "q (Å⁻¹)", "I (cm⁻¹)", false, true, 1, 0},
        {QObject::tr("Linear"), "q (Å⁻¹)", "I (cm⁻¹)", false, false, 1, 0},
        {QObject::tr("Guinier"), "q² (Å⁻²)", "I (cm⁻¹)", false, true, 2, 0},
        {QObject::tr("Kratky"), "q (Å⁻¹)", "I q² (cm⁻¹ Å⁻²)", false, false, 1, 2},
        {QObject::tr("Porod"), "q (Å⁻¹)", "I q⁴ (cm⁻¹ Å⁻⁴)", false, false, 1, 4},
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
