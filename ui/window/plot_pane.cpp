#include "ui/window/plot_pane.hpp"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QTabBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/editors/controls.hpp"
#include "ui/plots/dataset_plot.hpp"

namespace concord::ui {
namespace {

QDoubleSpinBox* angle_box(const QString& id, const QString& name, double least, double most, double value) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(id);
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setRange(least, most);
    box->setDecimals(1);
    box->setSingleStep(5);
    box->setSuffix("°");
    box->setValue(value);
    box->setKeyboardTracking(false);
    return box;
}

QWidget* sector_controls(DatasetPlot& plot) {
    const Sector usual;
    QDoubleSpinBox* direction = angle_box(
        "sector.direction", QObject::tr("Direction of the sector, from qx towards qy"), -180, 180, usual.direction);
    QDoubleSpinBox* width = angle_box("sector.width", QObject::tr("Half width of the sector; 90° is the whole ring"),
                                      0.5, 90, usual.half_width);
    auto* alone = new QCheckBox(QObject::tr("Only its average"));
    alone->setObjectName("sector.alone");
    const auto apply = [=, &plot] { plot.set_sector({direction->value(), width->value()}, alone->isChecked()); };
    for (QDoubleSpinBox* box : {direction, width}) QObject::connect(box, &QDoubleSpinBox::valueChanged, &plot, apply);
    QObject::connect(alone, &QCheckBox::toggled, &plot, apply);

    auto* row = new QHBoxLayout(new QWidget);
    row->setContentsMargins(8, 3, 8, 3);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{plain_label(QObject::tr("Sector")), direction, plain_label("±"), width, alone})
        row->addWidget(widget);
    row->addStretch();
    return row->parentWidget();
}

}  // namespace

PlotPane::PlotPane(Workspace& workspace) : plot_(new DatasetPlot) {
    auto* axes = new QTabBar;
    axes->setObjectName("axes");
    axes->setAccessibleName(tr("Axes"));
    axes->setDrawBase(false);
    for (const Axes& choice : all_axes()) axes->addTab(choice.name);
    QLabel* coordinates = quiet_label({});
    coordinates->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    coordinates->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* show_all = new QToolButton;
    show_all->setText(tr("Show all"));
    show_all->setToolTip(tr("The wheel zooms and dragging pans. This, or a double click, shows everything again."));
    show_all->setAutoRaise(true);
    auto* parts = new QCheckBox(tr("Parts"));
    parts->setObjectName("parts");
    parts->setToolTip(
        tr("Show P and S, the terms of a sum or the factors of a product, without resolution or background"));
    QWidget* sector = sector_controls(*plot_);

    auto* top = new QHBoxLayout;
    top->setSpacing(6);
    top->addWidget(axes);
    top->addWidget(coordinates, 1);
    top->addWidget(parts);
    top->addWidget(show_all);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(sector);
    layout->addWidget(plot_, 1);

    connect(axes, &QTabBar::currentChanged, plot_, [this](int index) { plot_->set_axes(all_axes().at(index)); });
    connect(show_all, &QToolButton::clicked, plot_, &DatasetPlot::show_all);
    connect(plot_, &DatasetPlot::pointed, coordinates, &QLabel::setText);
    connect(parts, &QCheckBox::toggled, &workspace, &Workspace::show_parts);
    connect(&workspace, &Workspace::changed, this, [=, this, &workspace] {
        const DatasetView view = workspace.selected() < 0 ? DatasetView{} : workspace.view(workspace.selected());
        plot_->show_dataset(view);
        if (!view.dataset) return;
        const scattering::Points& points = view.dataset->points;
        axes->setVisible(!points.is_sesans());
        sector->setVisible(points.is_2d());
        parts->setVisible(view.dataset->recipe.parts().size() > 1 && !points.is_2d() && !points.is_sesans());
    });
}

}  // namespace concord::ui
