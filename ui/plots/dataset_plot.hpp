// The plot of one dataset. The wheel zooms, dragging pans, and a double click shows everything again.
#pragma once

#include "ui/plots/drawing.hpp"
#include "ui/plots/figure.hpp"

namespace concord::ui {

class DatasetPlot : public Figure {
    Q_OBJECT

public:
    explicit DatasetPlot(QWidget* parent = nullptr);

    void show_dataset(const DatasetView& view);
    void set_axes(const Axes& axes);
    /// For 2-D points. Alone, its average is drawn as any curve is, without the maps.
    void set_sector(Sector sector, bool is_alone);
    void show_all();
    const Axes& axes() const { return axes_; }
    const DatasetView& view() const { return view_; }

    std::string name() const override { return view_.dataset->name; }
    bool has_results() const override { return view_.result != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override;

Q_SIGNALS:
    /// The coordinates under the pointer, or nothing.
    void pointed(const QString& coordinates);

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Zoom {
        QCPRange x;
        QCPRange y;
    };
    std::optional<Zoom> zoom() const;
    void rebuild(const std::optional<Zoom>& zoom);
    void point_at(const QPointF& position);

    DatasetView view_;
    Axes axes_ = all_axes().front();
    Sector sector_;
    bool is_sector_alone_ = false;
    bool is_on_paper_ = false;
    bool is_zoomed_ = false;
};

}  // namespace concord::ui
