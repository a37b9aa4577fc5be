#include "ui/window/panes/study_tree.hpp"

#include "ui/editors/controls.hpp"
#include "ui/fits/fit_table.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

void set_child_count(QTreeWidgetItem& parent, std::size_t count) {
    while (parent.childCount() > static_cast<int>(count)) delete parent.child(parent.childCount() - 1);
    while (parent.childCount() < static_cast<int>(count)) parent.addChild(new QTreeWidgetItem);
}

}  // namespace

StudyTree::StudyTree(Workspace& workspace)
    : workspace_(workspace),
      datasets_(add_outline_heading(*this, tr("Data sets"))),
      fits_(add_outline_heading(*this, tr("Fit history"))) {
    style_as_outline(*this, "study_tree", tr("Study"));
    connect(&workspace, &Workspace::changed, this, &StudyTree::refresh);
    connect(this, &QTreeWidget::itemActivated, this, &StudyTree::go_back_to);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (datasets_->indexOfChild(item) >= 0) workspace_.select(datasets_->indexOfChild(item));
    });
}

void StudyTree::go_back_to(const QTreeWidgetItem* item) {
    for (int fit = 0; fit < fits_->childCount(); ++fit) {
        if (fits_->child(fit) == item) workspace_.go_back_to(fit);
    }
}

void StudyTree::refresh() {
    const QSignalBlocker quiet(this);
    const std::vector<study::Dataset>& datasets = workspace_.curves().datasets;
    set_child_count(*datasets_, datasets.size());
    for (int d = 0; d < datasets_->childCount(); ++d) {
        datasets_->child(d)->setText(0, from_utf8(datasets[d].name));
        datasets_->child(d)->setToolTip(0,
                                        as_plain_text(from_utf8(datasets[d].name + ": " + datasets[d].composite.name)));
    }
    datasets_->setHidden(datasets.empty());
    set_child_count(*fits_, workspace_.fits().all().size());
    fits_->setHidden(workspace_.fits().all().empty());
    for (int f = 0; f < fits_->childCount(); ++f) {
        const FitRecord& fit = workspace_.fits().all()[f];
        QTreeWidgetItem* item = fits_->child(f);
        const study::FitSummary& summary = *fit.summary;
        const QString score = summary.coincidence ? "Γ " + format_number(*summary.coincidence, 3)
                                                  : "χ²ᵣ " + format_number(summary.misfit.reduced_chi2, 4);
        item->setText(0, QString("%1 %2  %3%4")
                             .arg(QString::number(f + 1), from_utf8(to_string(summary.method)).toUpper(), score,
                                  QString(fit.diverges ? " ⚠" : "") + (&fit == workspace_.current_fit() ? " ✓" : "")));
        item->setToolTip(0, fit_headline(summary) + "\n" +
                                (fit.diverges ? tr("Fitted on a device that diverges from the CPU")
                                              : tr("Double-click to go back to this fit")));
    }
    const bool is_in_history = hasFocus() && currentItem() != nullptr && currentItem()->parent() != datasets_;
    if (workspace_.selected() >= 0 && !is_in_history) setCurrentItem(datasets_->child(workspace_.selected()));
}

}  // namespace concord::ui
