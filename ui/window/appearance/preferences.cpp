#include "ui/window/appearance/preferences.hpp"

#include <QFileInfo>

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

constexpr int format_version = 1;
constexpr int recent_limit = 8;
constexpr std::array theme_names{"system", "light", "dark"};

}  // namespace

QString Preferences::refusal() {
    const QSettings usual(IniFormat, UserScope, "concord", "window");
    const int format = usual.value("format").toInt();
    if (format <= format_version) return {};
    return from_core(
        other_format({usual.fileName().toStdString()}, "file of settings", std::to_string(format), format_version)
            .what());
}

Theme Preferences::theme() const {
    const auto* found = std::ranges::find(theme_names, value("theme").toString().toStdString());
    return found == theme_names.end() ? Theme::System : static_cast<Theme>(found - theme_names.begin());
}

void Preferences::set_theme(Theme theme) {
    setValue("theme", theme_names.at(static_cast<std::size_t>(theme)));
}

Preferences::Preferences() : QSettings(IniFormat, UserScope, "concord", refusal().isEmpty() ? "window" : "window-1") {
    if (!contains("format")) setValue("format", format_version);
}

QStringList Preferences::recent_studies() const {
    QStringList paths = value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void Preferences::add_recent_study(const QString& path) {
    QStringList paths = recent_studies();
    paths.removeAll(path);
    paths.prepend(path);
    setValue("recent", paths.mid(0, recent_limit));
}

DeviceChoice Preferences::device() const {
    DeviceChoice choice{value("device", "cpu").toString().toStdString()};
    if (value("precision") == "single") choice.precision = device::Precision::Single;
    return choice;
}

void Preferences::set_device(const DeviceChoice& choice) {
    setValue("device", QString::fromStdString(choice.id));
    setValue("precision", QString::fromStdString(to_string(choice.precision.value_or(device::Precision::Double))));
}

}  // namespace concord::ui
