// Live pictures of the run's layers, reconstructions and patches, side by side or one alone.
#pragma once

#include <QWidget>

#include "ui/layers/picture_plot.hpp"
#include "ui/workspace/workspace.hpp"

class QCheckBox;
class QGridLayout;
class QLabel;
class QSpinBox;

namespace concord::ui {

class LayerPane : public QWidget {
    Q_OBJECT

public:
    explicit LayerPane(Workspace& workspace);

    const std::vector<PicturePlot*>& plots() const { return plots_; }
    /// The one that was last used or selected. Null without any.
    PicturePlot* current() const { return current_; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void follow_run();
    void follow_selection();
    void make_current(PicturePlot* plot);
    void arrange();

    Workspace& workspace_;
    QCheckBox* alone_;
    QLabel* element_label_;
    QSpinBox* element_;
    QLabel* placeholder_;
    QGridLayout* grid_;
    std::shared_ptr<const network::Network> network_;
    std::vector<PicturePlot*> plots_;
    PicturePlot* current_ = nullptr;
    FieldPath selected_;
};

}  // namespace concord::ui
