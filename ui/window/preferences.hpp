// What the window remembers between starts.
#pragma once

#include <QSettings>

#include "ui/workspace/engine.hpp"

namespace concord::ui {

class Preferences : public QSettings {
public:
    Preferences();

    /// Newest first, without those that are gone.
    QStringList recent_studies() const;
    void add_recent_study(const QString& path);

    DeviceChoice device() const;
    void set_device(const DeviceChoice& choice);
};

}  // namespace concord::ui
