#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

#include "core/platform/encoding.hpp"
#include "ui/editors/controls.hpp"
#include "ui/fits/fit_dialogs.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

QLineEdit* add_folder_row(QFormLayout& form, const QString& id, const QString& label, const QString& folder) {
    auto* field = new QLineEdit(folder);
    field->setObjectName(id);
    field->setAccessibleName(label);
    QPushButton* browse = push_button(id + ".browse", QObject::tr("Choose…"));
    QObject::connect(browse, &QPushButton::clicked, field, [=] {
        const QString chosen = QFileDialog::getExistingDirectory(field, label, field->text());
        if (!chosen.isEmpty()) field->setText(chosen);
    });
    auto* row = new QHBoxLayout;
    row->addWidget(field);
    row->addWidget(browse);
    form.addRow(label, row);
    return field;
}

std::vector<std::filesystem::path> files_in(const QString& folder, const QString& patterns) {
    std::vector<std::filesystem::path> files;
    for (const QFileInfo& file :
         QDir(folder).entryInfoList(patterns.split(' ', Qt::SkipEmptyParts), QDir::Files, QDir::NoSort))
        files.push_back(to_path(file.absoluteFilePath()));
    sort_naturally(files);
    return files;
}

QFileInfo present_file(const Workspace& workspace) {
    if (!workspace.is_network()) return QFileInfo(from_path(workspace.selected_dataset().file));
    const auto& files = workspace.network()->files;
    return files.contains({"fit", "data"}) ? QFileInfo(from_path(files.at({"fit", "data"}))) : QFileInfo();
}

}  // namespace

void ask_for_batch(Workspace& workspace, QWidget* parent, const QString& folder) {
    const QFileInfo present = present_file(workspace);
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Fit many files"));
    dialog.setMinimumWidth(560);
    auto* form = new QFormLayout(&dialog);
    form->addRow(quiet_label(QObject::tr("Each file in turn takes the place of %1.").arg(present.fileName())));
    const QLineEdit* source = add_folder_row(*form, "batch_folder", QObject::tr("Folder"),
                                             folder.isEmpty() ? present.absolutePath() : folder);
    auto* pattern = new QLineEdit(present.suffix().isEmpty() ? "*" : "*." + present.suffix());
    pattern->setObjectName("batch_pattern");
    form->addRow(QObject::tr("&Names"), pattern);
    QLabel* found = quiet_label({});
    form->addRow(QString(), found);
    auto* method = new ChoiceBox("batch_method", QObject::tr("Method"));
    for (const auto choice : {study::FitMethod::Lm, study::FitMethod::De, study::FitMethod::Mcmc})
        method->addItem(name_of(choice));
    form->addRow(QObject::tr("&Method"), method);
    auto* chained = new QCheckBox(QObject::tr("&Start each fit from the last one's result"));
    form->addRow(QString(), chained);
    QLineEdit* results = add_folder_row(*form, "batch_results", QObject::tr("Results"), {});
    QDialogButtonBox* buttons = dialog_buttons(dialog, QObject::tr("&Fit"));
    form->addRow(buttons);

    std::vector<std::filesystem::path> files;
    const auto look = [&] {
        files = files_in(source->text(), pattern->text());
        results->setPlaceholderText(QDir(source->text()).absoluteFilePath("fits"));
        buttons->button(QDialogButtonBox::Ok)->setEnabled(!files.empty());
        found->setText(files.empty() ? QObject::tr("No file matches")
                                     : QObject::tr("%1 in all, from %2 to %3")
                                           .arg(QString::number(files.size()), from_path(files.front().filename()),
                                                from_path(files.back().filename())));
    };
    for (const QLineEdit* field : {source, static_cast<const QLineEdit*>(pattern)})
        QObject::connect(field, &QLineEdit::textChanged, &dialog, look);
    look();
    if (dialog.exec() != QDialog::Accepted) return;
    workspace.fit_files(files, to_path(results->text().isEmpty() ? results->placeholderText() : results->text()),
                        static_cast<study::FitMethod>(method->currentIndex()), chained->isChecked());
}

}  // namespace concord::ui
