// What the window remembers between starts.
#pragma once

#include <QSettings>

#include "ui/window/appearance/theme.hpp"
#include "ui/workspace/compute_thread.hpp"

namespace concord::ui {

class Preferences : public QSettings {
public:
    /// Where a newer version has written the usual file, these are kept in another.
    Preferences();
    /// Says so, or is empty.
    static QString refusal();

    Theme theme() const;
    void set_theme(Theme theme);

    /// Newest first, without those that are gone.
    QStringList recent_studies() const;
    void add_recent_study(const QString& path);

    DeviceChoice device() const;
    void set_device(const DeviceChoice& choice);
};

}  // namespace concord::ui
