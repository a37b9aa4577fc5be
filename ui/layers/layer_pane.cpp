#include "ui/layers/layer_pane.hpp"

#include "ui/editors/controls.hpp"

namespace concord::ui {
namespace {

/// Those that make square pictures largest.
int columns_for(int count, QSize room) {
    const auto side = [&](int columns) {
        return std::min(room.width() / columns - 12, room.height() / ((count + columns - 1) / columns) - 50);
    };
    int best = 1;
    for (int columns = 2; columns <= std::min(count, room.width() / 160); ++columns) {
        if (side(columns) > side(best) || side(best) < 120) best = columns;
    }
    return best;
}

}  // namespace

LayerPane::LayerPane(Workspace& workspace)
    : workspace_(workspace),
      alone_(new QCheckBox(tr("Only the &selected picture"))),
      element_label_(new QLabel(tr("&Batch element"))),
      element_(new QSpinBox),
      placeholder_(quiet_label({})),
      grid_(new QGridLayout(new QWidget)) {
    alone_->setObjectName("picture_alone");
    element_->setObjectName("batch_element");
    element_label_->setBuddy(element_);
    placeholder_->setAlignment(Qt::AlignCenter);
    grid_->setContentsMargins({});
    grid_->setSpacing(0);
    grid_->addWidget(placeholder_, 0, 0);
    auto* scroll = new QScrollArea;
    scroll->setWidget(grid_->parentWidget());
    scroll->widget()->setBackgroundRole(QPalette::Base);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(6, 4, 6, 4);
    top->setSpacing(6);
    top->addWidget(alone_);
    top->addStretch();
    top->addWidget(element_label_);
    top->addWidget(element_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(scroll, 1);

    connect(alone_, &QCheckBox::toggled, this, &LayerPane::arrange);
    connect(element_, &QSpinBox::valueChanged, this, &LayerPane::follow_run);
    connect(&workspace.runner(), &NetworkRunner::recorded, this, &LayerPane::follow_run);
    connect(&workspace.runner(), &NetworkRunner::changed, this, &LayerPane::follow_run);
    connect(&workspace.editing(), &NetworkEditing::changed, this, &LayerPane::follow_selection);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, const QWidget* now) {
        const auto found = std::find(plots_.begin(), plots_.end(), now);
        if (found != plots_.end() && !alone_->isChecked()) make_current(*found);
    });
    follow_run();
}

void LayerPane::follow_run() {
    const std::shared_ptr<const RunView> view = workspace_.runner().view();
    if (const auto network = view ? view->network : nullptr; std::exchange(network_, network) != network) {
        current_ = nullptr;
        qDeleteAll(std::exchange(plots_, {}));
        for (const PictureSource& subject : network ? subjects_of(*network->model) : std::vector<PictureSource>{}) {
            plots_.push_back(new PicturePlot(subject));
            connect(plots_.back(), &QCustomPlot::mouseDoubleClick, alone_, &QCheckBox::toggle, Qt::QueuedConnection);
        }
        if (network) element_->setMaximum(network->model->batch - 1);
        make_current(plots_.empty() ? nullptr : plots_.back());
        selected_.clear();
        follow_selection();
        arrange();
    }
    for (QWidget* chooser : std::array<QWidget*, 2>{element_label_, element_})
        chooser->setVisible(network_ && network_->model->batch > 1);
    alone_->setEnabled(!plots_.empty());
    placeholder_->setVisible(plots_.empty());
    placeholder_->setText(workspace_.runner().is_running() ? tr("Making the network…")
                                                           : tr("Press Run to see the layers and their patches."));
    for (PicturePlot* plot : plots_) plot->show_run(view, element_->value());
}

void LayerPane::follow_selection() {
    const std::optional<study::NetworkPart> part = workspace_.editing().selected();
    if (!part || std::exchange(selected_, part->path) == part->path) return;
    for (PicturePlot* plot : plots_) {
        if (plot->subject().part == part->path) make_current(plot);
    }
    arrange();
}

void LayerPane::make_current(PicturePlot* plot) {
    current_ = plot;
    for (PicturePlot* other : plots_) other->set_current(other == plot);
}

void LayerPane::arrange() {
    const bool is_alone = alone_->isChecked();
    const int count = is_alone ? 1 : std::max(static_cast<int>(plots_.size()), 1);
    const int columns = columns_for(count, size() - QSize(0, alone_->height() + 8));
    for (int k = 0; k < std::ssize(plots_); ++k) {
        grid_->removeWidget(plots_[k]);
        grid_->addWidget(plots_[k], is_alone ? 0 : k / columns, is_alone ? 0 : k % columns);
        plots_[k]->setVisible(!is_alone || plots_[k] == current_);
    }
    for (int column = 0; column < grid_->columnCount(); ++column)
        grid_->setColumnStretch(column, column < columns ? 1 : 0);
    for (int row = 0; row < grid_->rowCount(); ++row) grid_->setRowStretch(row, row * columns < count ? 1 : 0);
}

void LayerPane::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

}  // namespace concord::ui
