#include "ui/window/panes/plot_pane.hpp"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QTabBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/study/scattering/edits.hpp"
#include "ui/editors/controls.hpp"
#include "ui/plots/dataset_plot.hpp"
#include "ui/window/appearance/preferences.hpp"

namespace concord::ui {
namespace {

constexpr int side_by_side_limit = 6;

QDoubleSpinBox* angle_box(const QString& id, const QString& name, double least, double most) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(id);
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setRange(least, most);
    box->setDecimals(1);
    box->setSingleStep(5);
    box->setSuffix("°");
    box->setKeyboardTracking(false);
    return box;
}

QCheckBox* check_box(const QString& id, const QString& text, const QString& about) {
    auto* box = new QCheckBox(text);
    box->setObjectName(id);
    box->setToolTip(about);
    return box;
}

}  // namespace

PlotPane::PlotPane(Workspace& workspace)
    : workspace_(workspace),
      axes_(new QTabBar),
      parts_(check_box(
          "parts", tr("Parts"),
          tr("Show P and S, the terms of a sum or the factors of a product, without resolution or background"))),
      side_by_side_(
          check_box("side_by_side", tr("Side by side"), tr("Show up to %1 data sets at once").arg(side_by_side_limit))),
      sector_alone_(check_box("sector.alone", tr("Only its average"), tr("Plot it as a curve, without the maps"))),
      sector_{angle_box("sector.direction", tr("Direction of the sector, from qx towards qy"), -180, 180),
              angle_box("sector.width", tr("Half width of the sector; 90° is the whole ring"), 0.5, 90)},
      grid_(new QGridLayout(new QWidget)) {
    grid_->setContentsMargins({});
    grid_->setSpacing(0);
    grid_->parentWidget()->setBackgroundRole(QPalette::Base);
    grid_->parentWidget()->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top_row());
    layout->addWidget(sector_row());
    layout->addWidget(grid_->parentWidget(), 1);
    add_plot();
    connect(&workspace, &Workspace::changed, this, &PlotPane::refresh);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, const QWidget* now) {
        const auto k = static_cast<int>(std::ranges::find(plots_, now) - plots_.begin());
        if (k < std::ssize(plots_) && k != current_ && first_ + k < std::ssize(workspace_.curves().datasets))
            workspace_.select(first_ + k);
    });
}

QLayout* PlotPane::top_row() {
    axes_->setObjectName("axes");
    axes_->setAccessibleName(tr("Axes"));
    axes_->setDrawBase(false);
    for (const Axes& choice : all_axes()) axes_->addTab(choice.name);
    side_by_side_->setChecked(Preferences().value("side_by_side").toBool());
    auto* show_all = new QToolButton;
    show_all->setText(tr("Show all"));
    show_all->setToolTip(tr("The wheel zooms and dragging pans. This, or a double click, shows everything again."));
    show_all->setAutoRaise(true);

    connect(axes_, &QTabBar::currentChanged, this, [this](int index) {
        restyle([index](study::FigureStyle& style) {
            style.axes = index == 0 ? "" : study::axes_names.at(index);
            style.x = style.y = {};
        });
    });
    connect(parts_, &QCheckBox::toggled, this,
            [this](bool shows) { restyle([=](auto& style) { style.shows_parts = shows; }); });
    connect(side_by_side_, &QCheckBox::toggled, this, [this](bool is_on) {
        Preferences().setValue("side_by_side", is_on);
        refresh();
    });
    connect(show_all, &QToolButton::clicked, this, [this] { std::ranges::for_each(plots_, &Figure::show_all); });
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(axes_);
    row->addStretch();
    for (QWidget* widget : std::initializer_list<QWidget*>{parts_, side_by_side_, show_all}) row->addWidget(widget);
    return row;
}

QWidget* PlotPane::sector_row() {
    const auto apply = [this] {
        restyle([this](study::FigureStyle& style) {
            style.sector = {sector_[0]->value(), sector_[1]->value()};
            style.is_sector_alone = sector_alone_->isChecked();
        });
    };
    for (QDoubleSpinBox* box : sector_) connect(box, &QDoubleSpinBox::valueChanged, this, apply);
    connect(sector_alone_, &QCheckBox::toggled, this, apply);
    auto* row = new QHBoxLayout(new QWidget);
    row->setContentsMargins(8, 3, 8, 3);
    for (QWidget* widget : std::initializer_list<QWidget*>{plain_label(tr("Sector")), sector_[0], plain_label("±"),
                                                           sector_[1], sector_alone_})
        row->addWidget(widget);
    row->addStretch();
    return row->parentWidget();
}

void PlotPane::add_plot() {
    const auto k = static_cast<int>(plots_.size());
    DatasetPlot* plot = plots_.emplace_back(new DatasetPlot);
    grid_->addWidget(plot, k / 2, k % 2);
    connect(plot, &DatasetPlot::range_grabbed, this, [this] { gesture_ = workspace_.document().new_gesture(); });
    connect(plot, &DatasetPlot::range_dragged, this, [this, k](std::size_t end, std::optional<double> q) {
        const auto rewrite = [&] {
            return study::with_range_end(workspace_.document().text(), workspace_.curves().datasets.at(first_ + k), end,
                                         q);
        };
        workspace_.edit(tr("change of q range"), rewrite, gesture_);
    });
}

Panels PlotPane::shown_plots() const {
    Panels shown;
    std::ranges::copy_if(plots_, std::back_inserter(shown), &DatasetPlot::has_results);
    return shown;
}

void PlotPane::restyle(const std::function<void(study::FigureStyle&)>& change) {
    const std::string name = workspace_.selected_dataset().name;
    study::FigureStyle style = workspace_.document().figure(name);
    change(style);
    workspace_.document().restyle(name, style);
}

void PlotPane::refresh() {
    const auto datasets = static_cast<int>(workspace_.curves().datasets.size());
    const int page = side_by_side_->isChecked() ? side_by_side_limit : 1;
    current_ = std::max(workspace_.selected(), 0) % page;
    first_ = std::max(workspace_.selected(), 0) - current_;
    const int count = std::min(page, datasets - first_);
    while (std::ssize(plots_) < count) add_plot();
    for (int k = 0; k < std::ssize(plots_); ++k) {
        plots_[k]->show_dataset(k < count ? workspace_.view(first_ + k) : DatasetView{});
        plots_[k]->setVisible(k < count);
        grid_->setRowStretch(k / 2, k / 2 * 2 < count ? 1 : 0);
        grid_->setColumnStretch(k % 2, k % 2 < count ? 1 : 0);
    }
    side_by_side_->setVisible(datasets > 1);
    if (datasets > 0) refresh_controls();
}

void PlotPane::refresh_controls() {
    const study::Dataset& dataset = workspace_.selected_dataset();
    const study::FigureStyle style = workspace_.document().figure(dataset.name);
    const std::array quiet{QSignalBlocker(axes_), QSignalBlocker(parts_), QSignalBlocker(sector_alone_),
                           QSignalBlocker(sector_[0]), QSignalBlocker(sector_[1])};
    axes_->setCurrentIndex(axes_index(style));
    axes_->setVisible(!dataset.points.is_sesans());
    parts_->setChecked(style.shows_parts);
    parts_->setVisible(dataset.composite.parts().size() > 1 && !dataset.points.is_2d() && !dataset.points.is_sesans());
    sector_alone_->setChecked(style.is_sector_alone);
    sector_alone_->parentWidget()->setVisible(dataset.points.is_2d());
    sector_[0]->setValue(sector_of(style).direction);
    sector_[1]->setValue(sector_of(style).half_width);
}

}  // namespace concord::ui
