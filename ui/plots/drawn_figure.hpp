// A figure that a function draws: on the screen, and again for paper.
#pragma once

#include "ui/plots/figure.hpp"
#include "ui/plots/plot_style.hpp"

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
    explicit DrawnFigure(Drawing drawing = {}, bool is_on_paper = false);

    /// It is drawn when it is next seen.
    void show_drawing(Drawing drawing);

    std::string name() const override { return drawing_.name; }
    bool has_results() const override { return drawing_.draw != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override { return drawing_.csv(); }

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void redraw();

    Drawing drawing_;
    bool is_on_paper_;
    bool is_drawn_ = false;
};

}  // namespace concord::ui
