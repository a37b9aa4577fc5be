#include "ui/window/plot_pane.hpp"

#include <QTabBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/editors/controls.hpp"
#include "ui/plots/dataset_plot.hpp"

namespace concord::ui {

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

    auto* top = new QHBoxLayout;
    top->setSpacing(6);
    top->addWidget(axes);
    top->addWidget(coordinates, 1);
    top->addWidget(show_all);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(plot_, 1);

    connect(axes, &QTabBar::currentChanged, plot_, [this](int index) { plot_->set_axes(all_axes().at(index)); });
    connect(show_all, &QToolButton::clicked, plot_, &DatasetPlot::show_all);
    connect(plot_, &DatasetPlot::pointed, coordinates, &QLabel::setText);
    connect(&workspace, &Workspace::changed, this, [this, axes, &workspace] {
        const DatasetView view = workspace.selected() < 0 ? DatasetView{} : workspace.view(workspace.selected());
        plot_->show_dataset(view);
        // An image has only a colour scale to choose: logarithmic or linear.
        const std::vector<Axes> choices = all_axes();
        for (int i = 0; i < axes->count(); ++i) {
            const bool suits_image = !choices[i].is_log_x && choices[i].x_power == 1 && choices[i].y_power == 0;
            const bool is_offered = suits_image || !view.dataset || !view.dataset->points.is_2d();
            if (axes->isTabVisible(i) != is_offered) axes->setTabVisible(i, is_offered);
        }
    });
}

}  // namespace concord::ui
