#include "ui/window/preferences.hpp"

#include <QFileInfo>

namespace concord::ui {
namespace {

constexpr int format_version = 1;
constexpr int recent_limit = 8;

}  // namespace

Preferences::Preferences() : QSettings(IniFormat, UserScope, "concord", "window") {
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
