// Stays up while the device diverges from the CPU, or the study holds the values of a fit on such a device.
#pragma once

#include <QFrame>

#include "ui/workspace/workspace.hpp"

namespace concord::ui {

class DeviceBanner : public QFrame {
    Q_OBJECT

public:
    explicit DeviceBanner(Workspace& workspace);

Q_SIGNALS:
    void devices_clicked();
};

}  // namespace concord::ui
