#include "ui/editors/slider_scale.hpp"

#include <QString>
#include <algorithm>
#include <cmath>

namespace concord::ui {

SliderScale::SliderScale(const scattering::ParameterSpec& slot, const study::Setting& setting)
    : low_(setting.min), high_(setting.max) {
    const double value = setting.value;
    if (!std::isfinite(high_ - low_)) {
        const double size = value == 0 ? 1 : std::abs(value);
        std::pair range{value - 2 * size, value + 2 * size};
        if (slot.owner >= 0) {
            range = {0, std::max(0.5, 2 * value)};
        } else if (slot.role == scattering::Role::Sld) {
            range = {std::min(-1.0, value - 1), std::max(10.0, value + 2)};
        } else if (value > 0 && (slot.name == "scale" || slot.name == "background")) {
            range = {value / 1000, value * 1000};
        } else if (value > 0 && slot.min >= 0) {
            range = {value / 10, value * 10};
        }
        low_ = std::clamp(range.first, setting.min, setting.max);
        high_ = std::clamp(range.second, setting.min, setting.max);
    }
    is_log_ = low_ > 0 && high_ / low_ > 50;
}

int SliderScale::position_of(double value) const {
    if (value <= low_) return 0;
    if (value >= high_) return steps;
    return static_cast<int>(std::lround(
        steps * (is_log_ ? std::log(value / low_) / std::log(high_ / low_) : (value - low_) / (high_ - low_))));
}

double SliderScale::exact_value_at(int position) const {
    const double part = static_cast<double>(position) / steps;
    return is_log_ ? low_ * std::pow(high_ / low_, part) : low_ + (high_ - low_) * part;
}

double SliderScale::value_at(int position) const {
    const double exact = exact_value_at(position);
    const double step = exact_value_at(position + 1) - exact;
    for (int digits = 1;; ++digits) {
        const double rounded = QString::number(exact, 'g', digits).toDouble();
        if (std::abs(rounded - exact) <= step / 4 || digits == 17) return std::clamp(rounded, low_, high_);
    }
}

}  // namespace concord::ui
