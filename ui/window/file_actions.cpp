#include "ui/window/file_actions.hpp"

#include <QFileDialog>
#include <QFormLayout>
#include <QMessageBox>
#include <QSpinBox>

#include "core/base/files.hpp"
#include "ui/editors/controls.hpp"
#include "ui/fits/fit_report.hpp"
#include "ui/plots/figure.hpp"
#include "ui/window/examples.hpp"
#include "ui/window/preferences.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

bool FileActions::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        workspace_.notify(Message{Message::Level::Error, from_utf8(error.what())});
        return false;
    }
}

void FileActions::open(const QStringList& paths) {
    QStringList failures;
    for (const QString& path : paths) {
        folder_ = QFileInfo(path).absolutePath();
        if (!study::is_study_file(to_path(path))) {
            if (const auto mistake = workspace_.add_dataset(to_path(path))) failures.append(mistake->text);
        } else if (!may_discard()) {
            return;
        } else if (attempt([&] { workspace_.document().open(to_path(path)); })) {
            Preferences().add_recent_study(QFileInfo(path).absoluteFilePath());
        } else {
            failures.append(workspace_.messages().front().text);
        }
    }
    if (!failures.empty()) workspace_.notify(Message{Message::Level::Error, failures.join('\n')});
}

void FileActions::open_example(const QString& name) {
    if (may_discard()) attempt([&] { workspace_.document().open(unpack_example(name), true); });
}

void FileActions::choose_and_open() {
    open(QFileDialog::getOpenFileNames(&window_, tr("Open a study or data"), folder_,
                                       tr("Studies and data (*);;Studies (*.toml)")));
}

void FileActions::start_network() {
    if (may_discard()) workspace_.document().start_network();
}

void FileActions::close_study() {
    if (may_discard()) workspace_.document().clear();
}

bool FileActions::save() {
    const std::filesystem::path& path = workspace_.document().path();
    return path.empty() ? save_as() : save_to(from_path(path));
}

bool FileActions::save_as() {
    const QString path = ask_where(tr("Save the study"), workspace_.document().name(), tr("Studies"), "toml");
    return !path.isEmpty() && save_to(path);
}

bool FileActions::save_to(const QString& path) {
    if (!attempt([&] { workspace_.document().save(to_path(path)); })) return false;
    Preferences().add_recent_study(path);
    const bool is_whole = !workspace_.editing().has_drafts();
    workspace_.notify(is_whole ? Message{Message::Level::Note, tr("Saved %1").arg(path)}
                               : Message{Message::Level::Warning,
                                         tr("Saved %1, without what you typed that has a mistake.").arg(path)});
    return is_whole;
}

bool FileActions::may_discard() {
    if (workspace_.editing().apply_drafts() && !workspace_.document().is_modified()) return true;
    QMessageBox question(QMessageBox::Question, tr("Unsaved changes"),
                         tr("Save the changes to %1?").arg(workspace_.document().name()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

QString FileActions::ask_where(const QString& title, const QString& name, const QString& kind, const QString& ending) {
    QFileDialog dialog(&window_, title, folder_, QString("%1 (*.%2)").arg(kind, ending));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(name + "." + ending);
    if (dialog.exec() != QDialog::Accepted) return {};
    QString path = dialog.selectedFiles().front();
    folder_ = QFileInfo(path).absolutePath();
    return path;
}

std::optional<FigureSize> FileActions::ask_size() {
    QDialog dialog(&window_);
    dialog.setWindowTitle(tr("Size of the picture"));
    auto* form = new QFormLayout(&dialog);
    const auto add = [&](const QString& label, double value, int least, int greatest, const QString& unit) {
        auto* box = new QSpinBox;
        box->setRange(least, greatest);
        box->setValue(static_cast<int>(value));
        box->setSuffix(" " + unit);
        form->addRow(label, box);
        return box;
    };
    const QSpinBox* width = add(tr("&Width"), size_.width_mm, 60, 400, tr("mm"));
    const QSpinBox* height = add(tr("&Height"), size_.height_mm, 50, 400, tr("mm"));
    const QSpinBox* resolution = add(tr("&Resolution"), size_.dots_per_inch, 50, 600, tr("dpi"));
    form->addRow(dialog_buttons(dialog));
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return size_ = {static_cast<double>(width->value()), static_cast<double>(height->value()), resolution->value()};
}

void FileActions::export_plot(const Figure& plot, const ExportFormat& format) {
    // A run that starts or fails meanwhile takes its plots away.
    const QPointer<const Figure> alive(&plot);
    if ((std::string_view(format.ending) == "png" && !ask_size()) || !alive) return;
    const QString name = from_utf8(plot.name()) + "-plot";
    const QString path = ask_where(tr("Export as %1").arg(format.name), name, format.name, format.ending);
    if (path.isEmpty() || !alive) return;
    attempt([&] {
        if (!plot.has_results()) throw ComputeError(tr("There is nothing to export. Press Run first.").toStdString());
        study::refuse_to_overwrite_input(workspace_.study(), to_path(path));
        write_file(to_path(path), format.render(plot, size_));
        workspace_.notify(Message{Message::Level::Note, tr("Exported %1").arg(path)});
    });
}

void FileActions::export_report(const Axes& axes) {
    const QString path = ask_where(tr("Export the report"), workspace_.document().name() + "-report", "PDF", "pdf");
    if (path.isEmpty()) return;
    attempt([&] {
        study::refuse_to_overwrite_input(workspace_.study(), to_path(path));
        write_file(to_path(path), fit_report(workspace_, axes));
        workspace_.notify(Message{Message::Level::Note, tr("Exported %1").arg(path)});
    });
}

void FileActions::export_results() {
    const QString folder = QFileDialog::getExistingDirectory(&window_, tr("Folder for the results"), folder_);
    if (folder.isEmpty()) return;
    attempt([&] {
        workspace_.write_results(to_path(folder));
        if (!workspace_.is_network())
            workspace_.notify(Message{Message::Level::Note, tr("Exported the results to %1").arg(folder)});
    });
}

void FileActions::save_run() {
    const QString path = ask_where(tr("Save the run"), workspace_.document().name(), tr("Checkpoints"), "checkpoint");
    if (!path.isEmpty()) attempt([&] { workspace_.runner().save_state(to_path(path)); });
}

void FileActions::resume_run() {
    const QString path = QFileDialog::getOpenFileName(&window_, tr("Resume a saved run"), folder_,
                                                      tr("Checkpoints (*.checkpoint);;All files (*)"));
    if (!path.isEmpty()) workspace_.run_network(to_path(path));
}

}  // namespace concord::ui
