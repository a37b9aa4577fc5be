// A figure that a function draws: on the screen, and again for paper.
#pragma once

#include "ui/plots/figure.hpp"

namespace concord::ui {

struct Drawing {
    std::string name;
    /// Fills an empty plot. Null where there is nothing to show.
    std::function<void(QCustomPlot&, const PlotColours&)> draw;
    std::function<std::string()> csv;
    bool diverges = false;
};

class DrawnFigure : public Figure {
public:
    explicit DrawnFigure(Drawing drawing = {});

    /// It is drawn when it is next seen.
    void show_drawing(Drawing drawing);

    std::string name() const override { return drawing_.name; }
    bool has_results() const override { return drawing_.draw != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override { return drawing_.csv(); }

protected:
    void fill(const PlotColours& colours) override;
    bool diverges() const override { return drawing_.diverges; }
    void showEvent(QShowEvent* event) override;

private:
    Drawing drawing_;
    bool is_drawn_ = false;
};

}  // namespace concord::ui
