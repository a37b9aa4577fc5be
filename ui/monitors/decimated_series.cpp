#include "ui/monitors/decimated_series.hpp"

#include <cmath>

namespace concord::ui {
namespace {

using arrays::Index;

constexpr Index dot_limit = 30'000;
/// The most values of a colour map that are read for one cell, each way.
constexpr Index samples_in_cell = 3;

struct Part {
    Index first;
    Index end;

    Index size() const { return end - first; }
    /// The k-th of `count` equal parts of it.
    Part piece(Index k, Index count) const { return {first + size() * k / count, first + size() * (k + 1) / count}; }
};

/// With one more at each side, so that a line reaches the edges.
Part columns_within(const Series& series, Span x) {
    const auto column = [&](double at, double more) {
        return static_cast<Index>(std::clamp(std::floor((at - series.first_x) / series.x_step) + more, 0.0,
                                             static_cast<double>(series.values.shape()[1])));
    };
    return {column(x.low, 0), column(x.high, 2)};
}

double x_of(const Series& series, double column) {
    return series.first_x + column * series.x_step;
}

void decimate_spikes(DecimatedSeries& decimated, const Series& series, Span x, QSize pixels) {
    const auto first_from = [&](double time) {
        Part left{0, series.values.shape()[0]};
        while (left.size() > 0) {
            const Index middle = left.first + left.size() / 2;
            left = series.at(middle, 0) < time ? Part{middle + 1, left.end} : Part{left.first, middle};
        }
        return left.first;
    };
    const Part shown{first_from(x.low), first_from(x.high)};
    decimated.x = x;
    decimated.y = {-0.5, series.neurons - 0.5};
    if (shown.size() <= dot_limit) {
        DecimatedSeries::Line& dots = decimated.lines.emplace_back();
        for (Index k = shown.first; k < shown.end; ++k) {
            dots.x.append(series.at(k, 0));
            dots.y.append(series.at(k, 1));
        }
        return;
    }
    // Whole steps and whole neurons in each cell, or the counts would show stripes.
    const double steps = std::ceil(x.size() / series.x_step / pixels.width());
    const double width = steps * series.x_step;
    const double start = (std::floor(x.low / width) * steps - 0.5) * series.x_step;
    const auto height = static_cast<int>(arrays::divide_up(series.neurons, pixels.height()));
    const int columns = std::max(static_cast<int>((x.high - start) / width) + 1, 2);
    const int rows = std::max(static_cast<int>(arrays::divide_up(series.neurons, height)), 2);
    decimated.cell_counts = {columns, rows};
    decimated.x = {start, start + columns * width};
    decimated.y.high = static_cast<double>(rows) * height - 0.5;
    decimated.cells.resize(static_cast<std::size_t>(columns) * rows);
    for (Index k = shown.first; k < shown.end; ++k) {
        const int column = std::clamp(static_cast<int>((series.at(k, 0) - start) / width), 0, columns - 1);
        const int row = std::clamp(static_cast<int>(series.at(k, 1)) / height, 0, rows - 1);
        ++decimated.cells[static_cast<std::size_t>(row) * columns + column];
    }
}

void decimate_rate(DecimatedSeries& decimated, const Series& series, Span x, QSize pixels) {
    const Part shown = columns_within(series, x);
    const double wanted = 1.5 * x.size() / pixels.width() / series.x_step;
    const double decade = std::pow(10, std::floor(std::log10(std::max(wanted, 1.0))));
    const auto bin = static_cast<Index>(
        decade * (wanted <= decade ? 1 : (wanted <= 2 * decade ? 2 : (wanted <= 5 * decade ? 5 : 10))));
    decimated.bin = static_cast<double>(bin) * series.x_step;
    DecimatedSeries::Line& line = decimated.lines.emplace_back();
    for (Index first = shown.first / bin * bin; first < shown.end; first += bin) {
        const Part part{first, std::min(first + bin, series.values.shape()[1])};
        double sum = 0;
        for (Index k = part.first; k < part.end; ++k) sum += series.at(0, k);
        line.x.append(x_of(series, static_cast<double>(part.first + part.end - 1) / 2));
        line.y.append(sum / static_cast<double>(part.size()));
    }
}

void decimate_lines(DecimatedSeries& decimated, const Series& series, Span x, QSize pixels) {
    const Part shown = columns_within(series, x);
    const Index pieces = std::min<Index>(shown.size(), pixels.width());
    for (Index row = 0; row < series.values.shape()[0]; ++row) decimated.lines.push_back({row});
    for (Index piece = 0; piece < pieces; ++piece) {
        const Part part = shown.piece(piece, pieces);
        for (DecimatedSeries::Line& line : decimated.lines) {
            std::pair least{series.at(line.row, part.first), part.first};
            std::pair greatest = least;
            for (Index k = part.first + 1; k < part.end; ++k) {
                const double value = series.at(line.row, k);
                if (value < least.first) least = {value, k};
                if (value > greatest.first) greatest = {value, k};
            }
            if (greatest.second < least.second) std::swap(least, greatest);
            for (const auto& [value, column] : {least, greatest}) {
                line.x.append(x_of(series, static_cast<double>(column)));
                line.y.append(std::isfinite(value) ? value : NAN);
                if (least.second == greatest.second) break;
            }
        }
    }
}

double mean_of_cell(const Series& series, Part rows, Part columns) {
    const Index down = std::min(rows.size(), samples_in_cell);
    const Index across = std::min(columns.size(), samples_in_cell);
    double sum = 0;
    for (Index c = 0; c < across; ++c) {
        for (Index r = 0; r < down; ++r) sum += series.at(rows.piece(r, down).first, columns.piece(c, across).first);
    }
    return sum / static_cast<double>(down * across);
}

void decimate_map(DecimatedSeries& decimated, const Series& series, Span x, QSize pixels) {
    const Part shown = columns_within(series, x);
    const Part all{0, series.values.shape()[0]};
    decimated.y = {-0.5, static_cast<double>(all.end) - 0.5};
    if (shown.size() < 2) return;
    const Index columns = std::min<Index>(shown.size(), pixels.width());
    const Index rows = std::min<Index>(all.end, pixels.height());
    decimated.cell_counts = {static_cast<int>(columns), static_cast<int>(rows)};
    decimated.x = {x_of(series, static_cast<double>(shown.first) - 0.5),
                   x_of(series, static_cast<double>(shown.end) - 0.5)};
    decimated.cells.resize(columns * rows);
    for (Index column = 0; column < columns; ++column) {
        for (Index row = 0; row < rows; ++row)
            decimated.cells[row * columns + column] =
                mean_of_cell(series, all.piece(row, rows), shown.piece(column, columns));
    }
}

}  // namespace

DecimatedSeries decimate(const Series& series, Span x, QSize pixels) {
    pixels = pixels.expandedTo({16, 16});
    DecimatedSeries decimated;
    if (series.kind == Series::Kind::Spikes) {
        decimate_spikes(decimated, series, x, pixels);
    } else if (series.kind == Series::Kind::Rate && series.values.shape()[0] == 1) {
        decimate_rate(decimated, series, x, pixels);
    } else if (series.values.shape()[0] <= line_limit) {
        decimate_lines(decimated, series, x, pixels);
    } else {
        decimate_map(decimated, series, x, pixels);
    }
    Span found{HUGE_VAL, -HUGE_VAL};
    const auto cover = [&](const auto& values) {
        for (const double value : values) {
            if (std::isfinite(value)) found = {std::min(found.low, value), std::max(found.high, value)};
        }
    };
    cover(decimated.cells);
    for (const DecimatedSeries::Line& line : decimated.lines) cover(line.y);
    if (found.low <= found.high) decimated.values = found;
    return decimated;
}

}  // namespace concord::ui
