// concord: reads the arguments and opens the window.
#include <CLI/CLI.hpp>
#include <QApplication>
#include <clocale>

#include "app/devices/all_devices.hpp"
#include "core/platform/signals.hpp"
#include "core/study/document/examples.hpp"
#include "core/study/runtime/fastest_device.hpp"
#include "core/study/runtime/kinds.hpp"
#include "ui/window/appearance/preferences.hpp"
#include "ui/window/files/batch_export.hpp"
#include "ui/workspace/translation.hpp"

namespace {

using namespace concord;

struct Options {
    std::vector<std::string> files;
    std::string example;
    std::string export_folder;
    bool fit = false;
    std::string method = "lm";
    std::string device;
    std::string precision;
    int threads = 0;
    bool skips_spot_check = false;
};

/// Without one Qt would abort, which tells the user nothing.
void find_display(bool needs_screen) {
#ifdef __linux__
    for (const char* variable : {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"}) {
        if (!qEnvironmentVariableIsEmpty(variable)) return;
    }
    if (needs_screen) throw ComputeError("there is no display to open a window on; use concord-cli, or --export");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform lists each thing that it cannot do to a window, none of which an export needs.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& text) {
        if (!text.startsWith("This plugin does not support")) std::fprintf(stderr, "%s\n", qUtf8Printable(text));
    });
#endif
}

/// For "auto", by the study that the window starts with.
ui::DeviceChoice chosen_for_start(ui::DeviceChoice choice, const Options& options, double repeats) {
    if (choice.id != study::automatic_device) return choice;
    std::filesystem::path path = options.files.empty() ? "" : options.files[0];
    if (path.empty() && !options.example.empty()) path = study::example_file(options.example);
    std::vector<std::string> notes;
    try {
        choice =
            study::with_fastest_device(choice, app::all_devices(), {*study::load_study(path), repeats}, notes, false);
    } catch (const std::runtime_error&) {
        // There is no study, or the window will say what is wrong with it.
        choice.id = ui::DeviceChoice().id;
    }
    for (const std::string& note : notes) std::fprintf(stderr, "warning: %s\n", note.c_str());
    return choice;
}

int show_window(const Options& options, char** program_name) {
    const bool is_export = !options.export_folder.empty();
    const auto fit = options.fit ? std::optional(study::fit_method_named(options.method)) : std::nullopt;
    find_display(!is_export);
    int argument_count = 1;
    const QApplication application(argument_count, program_name);
    std::setlocale(LC_NUMERIC, "C");  // Qt has just set the user's, and drivers' compilers may print numbers by it
    QApplication::setApplicationName("Concord");
    QApplication::setDesktopFileName("concord");
    try {
        ui::install_translations();
    } catch (const InputError& error) {
        std::fprintf(stderr, "warning: the translation is not used: %s\n", error.what());
    }
    if (!is_export) ui::apply_theme(ui::Preferences().theme());

    // An export gives concord-cli's numbers, so it takes nothing from earlier visits.
    ui::DeviceChoice choice = is_export || !options.device.empty() ? ui::DeviceChoice{} : ui::Preferences().device();
    if (!options.device.empty()) choice.id = options.device;
    if (!options.precision.empty()) choice.precision = device::precision_named(options.precision);
    choice.threads = options.threads;
    choice.spot_checks = !options.skips_spot_check;
    ui::MainWindow window(app::all_devices());
    window.workspace().choose_device(chosen_for_start(choice, options, fit ? study::usual_evaluations(*fit) : 1));
    if (!options.example.empty()) window.workspace().open(study::example_file(options.example), true);
    QStringList paths;
    for (const std::string& file : options.files) paths.append(QString::fromStdString(file));
    if (is_export) return ui::export_everything(window, paths, fit, options.export_folder);

    QObject::connect(&window.workspace(), &ui::Workspace::changed,
                     [&workspace = window.workspace(), has_warned = false]() mutable {
                         const bool diverges = workspace.devices().verdict() == verify::Verdict::Diverges;
                         if (std::exchange(has_warned, diverges) || !diverges) return;
                         std::fprintf(stderr, "warning: %s diverges from the CPU, so its results may be wrong\n",
                                      workspace.devices().choice().id.c_str());
                     });
    window.restore_layout();
    window.show();
    window.files().open(paths);
    if (fit) window.workspace().fit(*fit);
    QMetaObject::invokeMethod(&window.files(), &ui::FileActions::offer_recovery, Qt::QueuedConnection);
    return QApplication::exec();
}

int start(int argc, char** argv) {
    Options options;
    CLI::App program("Simulates and fits models on the CPU, or an OpenCL or CUDA device.", "concord");
    program.set_version_flag("--version", "concord " CONCORD_VERSION);
    program.add_option("FILE", options.files, "A study, or data files");
    program.add_option("--example", options.example, "Opens a built-in example, such as micelles")->type_name("NAME");
    program
        .add_option("--export", options.export_folder,
                    "Writes each plot as PNG, SVG, PDF and CSV, and window.png; then exits")
        ->type_name("DIR");
    CLI::Option* fit = program.add_flag("--fit", options.fit, "Fits the study first");
    program.add_option("--method", options.method, "lm (the default), de or mcmc")->needs(fit);
    program
        .add_option("--device", options.device, "cpu, reference, opencl:N, cuda:N, or auto for the fastest that agrees")
        ->type_name("ID");
    program.add_option("--precision", options.precision)->check(CLI::IsMember({"single", "double"}));
    program.add_option("--threads", options.threads, "The default is one for each core")->check(CLI::Range(1, 65536));
    program.add_flag("--no-spot-check", options.skips_spot_check,
                     "Does not recompute a sample of a GPU's work on the CPU");
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : 2;
    }
    return show_window(options, argv);
}

}  // namespace

int main(int argc, char** argv) {
    concord::app::serve_if_asked(argc, argv);
    concord::survive_size_limit();
    try {
        return start(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return concord::exit_status(error);
    }
}
