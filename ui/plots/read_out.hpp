// What lies under the pointer, in words.
#pragma once

#include "ui/plots/figure.hpp"

namespace concord::ui {

/// Such as "q = 0.012 Å⁻¹   I = 4.5 cm⁻¹", with a colour map's value too. Empty outside the axes.
QString read_out(const Figure& figure, const QPointF& position);

}  // namespace concord::ui
