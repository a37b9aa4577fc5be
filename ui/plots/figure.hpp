// A plot that can be exported.
#pragma once

#include "ui/plots/custom_plot.hpp"

namespace concord::ui {

class Figure : public QCustomPlot {
public:
    using QCustomPlot::QCustomPlot;

    /// It can be a file's.
    virtual std::string name() const = 0;
    virtual bool has_results() const = 0;
    /// The same picture, zoom included, in colours for paper whatever the window's theme.
    virtual std::unique_ptr<QCustomPlot> paper_copy() const = 0;
    /// Its numbers, with units.
    virtual std::string csv() const = 0;
};

}  // namespace concord::ui
