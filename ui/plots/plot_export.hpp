// A plot as the bytes of a file.
#pragma once

#include <QImage>
#include <array>
#include <string>

namespace concord::ui {

class Figure;

struct FigureSize {
    double width_mm = 180;
    double height_mm = 135;
    int dots_per_inch = 300;
    /// Lines and markers grow with it.
    double text_points = 9;
};

struct ExportFormat {
    const char* ending;
    const char* name;
    std::string (*render)(const Figure& plot, FigureSize size);
};
/// PNG, SVG, PDF and CSV.
const std::array<ExportFormat, 4>& export_formats();

QImage plot_image(const Figure& plot, FigureSize size);

}  // namespace concord::ui
