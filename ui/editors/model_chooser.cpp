#include "ui/editors/model_chooser.hpp"

#include <QCompleter>
#include <QGridLayout>
#include <QLineEdit>

#include "core/scattering/catalogue.hpp"
#include "core/study/edits.hpp"
#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

ModelChooser::ModelChooser(Workspace& workspace)
    : workspace_(workspace),
      form_(new ChoiceBox("model", tr("Model"))),
      structure_(new ChoiceBox("structure", tr("Structure factor"))),
      formula_(quiet_label({})) {
    structure_->addItem(tr("none"));
    for (const std::string& name : scattering::builtin_model_names()) {
        const auto model = scattering::load_model(name);
        form_->addItem(from_utf8(name));
        form_->setItemData(form_->count() - 1, as_plain_text(from_utf8(model->title + "\n\n" + model->formula)),
                           Qt::ToolTipRole);
        if (model->is_structure_factor()) structure_->addItem(from_utf8(name));
    }
    form_->setEditable(true);
    form_->setInsertPolicy(QComboBox::NoInsert);
    form_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    form_->completer()->setFilterMode(Qt::MatchContains);
    form_->setToolTip(tr("Type to search, or give the path of a .model file"));
    formula_->setWordWrap(true);
    formula_->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addWidget(heading_label(tr("Model")), 0, 0);
    grid->addWidget(form_, 0, 1);
    grid->addWidget(plain_label(tr("Structure factor")), 0, 2);
    grid->addWidget(structure_, 0, 3);
    grid->addWidget(formula_, 1, 0, 1, 4);
    grid->setColumnStretch(1, 3);
    grid->setColumnStretch(3, 2);
    setFocusProxy(form_);

    connect(form_, &QComboBox::activated, this, &ModelChooser::choose);
    connect(form_->lineEdit(), &QLineEdit::returnPressed, this, &ModelChooser::choose);
    connect(structure_, &QComboBox::activated, this, &ModelChooser::choose);
}

void ModelChooser::choose() {
    QString model = form_->currentText().trimmed();
    // Part of a name will do when only one model has it.
    const QModelIndexList matches =
        form_->model()->match(form_->model()->index(0, 0), Qt::DisplayRole, model, 2, Qt::MatchContains);
    if (matches.size() == 1) model = matches[0].data().toString();
    if (structure_->currentIndex() > 0 && structure_->findText(model) < 0 && !model.contains('@'))
        model += "@" + structure_->currentText();
    const auto rewrite = [&] {
        return study::with_model(workspace_.document().text(), workspace_.study(), workspace_.selected(),
                                 model.toStdString());
    };
    if (workspace_.edit(tr("change of model"), rewrite)) return;
    shown_.clear();
    refresh();
}

void ModelChooser::refresh() {
    const scattering::Recipe& recipe = workspace_.selected_dataset().recipe;
    if (recipe.name == shown_) return;
    shown_ = recipe.name;
    const QStringList parts = from_utf8(recipe.name).split('@');
    form_->setCurrentIndex(form_->findText(parts[0].trimmed()));
    form_->setEditText(parts[0].trimmed());
    if (parts.size() > 1 && structure_->findText(parts[1].trimmed()) < 0) structure_->addItem(parts[1].trimmed());
    structure_->setCurrentIndex(parts.size() > 1 ? structure_->findText(parts[1].trimmed()) : 0);
    const scattering::Model& form = *recipe.form.model;
    structure_->setEnabled(!form.is_structure_factor());
    formula_->setText(from_utf8(form.formula));
    formula_->setToolTip(as_plain_text(from_utf8(form.title + "\n" + form.description + "\n\n" + form.reference)));
}

}  // namespace concord::ui
