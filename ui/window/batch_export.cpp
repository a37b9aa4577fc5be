#include "ui/window/batch_export.hpp"

#include <QBuffer>
#include <QCoreApplication>
#include <cstdio>

#include "core/base/files.hpp"
#include "ui/plots/dataset_plot.hpp"

namespace concord::ui {
namespace {

void wait_until_idle(const Workspace& workspace) {
    while (workspace.is_busy()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void print_messages(const Workspace& workspace) {
    for (const Message& message : workspace.messages()) {
        if (message.level == Message::Level::Note) continue;
        std::fprintf(stderr, "%s: %s\n", message.level == Message::Level::Error ? "error" : "warning",
                     qUtf8Printable(message.text));
    }
}

}  // namespace

int export_everything(MainWindow& window, const QStringList& paths, bool fit, const std::filesystem::path& folder) {
    Workspace& workspace = window.workspace();
    for (const QString& path : paths) {
        if (study::is_study_file(path.toStdString())) {
            workspace.document().open(path.toStdString());
        } else if (const auto mistake = workspace.add_dataset(path.toStdString())) {
            throw InputError(mistake->text.toStdString());
        }
    }
    if (workspace.selected() < 0)
        throw InputError("there is nothing to export; name a study with datasets, or a data file");
    study::check_result_folder(workspace.study(), folder);
    window.show();
    if (fit) workspace.fit();
    if (workspace.exit_status() == 0) wait_until_idle(workspace);
    print_messages(workspace);
    const int status = workspace.exit_status();
    if (status != 0 && status != diverged_status) return status;

    FileBatch batch;
    for (int d = static_cast<int>(workspace.study().datasets.size()) - 1; d >= 0; --d) {
        workspace.select(d);
        std::string name = workspace.study().datasets[d].name;
        if (name == "window") name += ".plot";
        for (const ExportFormat& format : export_formats())
            batch.add(folder / (name + "." + format.ending), format.render(window.plot(), {}));
    }
    QCoreApplication::processEvents();
    QBuffer picture;
    window.grab().save(&picture, "PNG");
    batch.add(folder / "window.png", picture.data().toStdString());
    workspace.write_results(folder / "results");
    batch.commit();
    return status;
}

}  // namespace concord::ui
