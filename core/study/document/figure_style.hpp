// How the window draws a plot, as the study's [figures] table has it. No number of a result depends on it.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace concord::study {

class Field;

/// What is empty is left to the plot.
struct FigureStyle {
    struct Axis {
        std::string label;
        std::optional<double> min;
        std::optional<double> max;

        bool operator==(const Axis&) const = default;
    };

    std::string title;
    Axis x;
    Axis y;
    /// Of a dataset: one of `axes_names`, and whether P and S, or the terms of a sum, are drawn.
    std::string axes;
    bool shows_parts = false;
    /// Of a detector: the direction and the half width in degrees, and whether only the average is drawn.
    std::optional<std::array<double, 2>> sector;
    bool is_sector_alone = false;

    bool operator==(const FigureStyle&) const = default;
};

inline constexpr std::array axes_names{"log-log", "log", "linear", "guinier", "kratky", "porod"};

/// By the plot's name.
using FigureStyles = std::map<std::string, FigureStyle>;

FigureStyles read_figure_styles(const Field& root);

/// `before` are those that the text has.
std::string with_figure_styles(std::string text, const FigureStyles& before, const FigureStyles& after);

}  // namespace concord::study
