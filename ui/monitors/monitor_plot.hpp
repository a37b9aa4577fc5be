// Draws the sketch of a series: a raster, traces, a rate or a colour map.
#pragma once

#include "ui/monitors/sketch.hpp"
#include "ui/plots/figure.hpp"

namespace concord::ui {

class MonitorPlot : public Figure {
    Q_OBJECT

public:
    explicit MonitorPlot(std::string name);

    /// `series` may be null.
    void show_sketch(std::shared_ptr<const Series> series, Sketch sketch);
    const std::shared_ptr<const Series>& series() const { return series_; }
    const Sketch& sketch() const { return sketch_; }
    Span span() const { return span_; }
    /// The old sketch is stretched to it until there is a new one.
    void set_span(Span span);
    QSize pixels() const;

    std::string name() const override { return name_; }
    bool has_results() const override { return series_ != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override { return series_csv(*series_); }

Q_SIGNALS:
    /// By the wheel, a drag or the keys.
    void span_chosen(concord::ui::Span span);
    void all_chosen();
    void resized();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void rebuild();
    void draw_sketch();

    std::string name_;
    std::shared_ptr<const Series> series_;
    Sketch sketch_;
    Span span_;
    bool is_on_paper_ = false;
    QCPAxisRect* box_ = nullptr;
    QCPColorScale* scale_ = nullptr;
    /// What the axes and the legend were made for.
    std::tuple<bool, bool, QStringList> frame_;
};

}  // namespace concord::ui
