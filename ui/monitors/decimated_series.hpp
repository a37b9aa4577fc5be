// A series cut down to what some pixels can show, so that drawing takes no longer for more records.
#pragma once

#include <QSize>

#include "ui/monitors/series.hpp"

namespace concord::ui {

struct Span {
    double low = 0;
    double high = 1;

    double size() const { return high - low; }
    bool operator==(const Span&) const = default;
};

struct DecimatedSeries {
    struct Line {
        arrays::Index row = 0;
        QVector<double> x;
        QVector<double> y;
    };
    /// For spikes, one line's points. A trace keeps the least and the greatest value under each pixel.
    std::vector<Line> lines;
    /// Or cells, a row at a time from the bottom: counts of spikes, or values.
    std::vector<double> cells;
    QSize cell_counts;
    /// The edges of the cells.
    Span x;
    Span y;
    /// Of the finite values in the lines or the cells.
    Span values;
    /// For a rate, the time over which each point is a mean.
    double bin = 0;
};

/// Up to this many rows are lines; more are a colour map.
constexpr arrays::Index line_limit = 16;

DecimatedSeries decimate(const Series& series, Span x, QSize pixels);

}  // namespace concord::ui
