// Lists the devices, says why a back end is missing, and picks the device and the precision.
#pragma once

#include <QDialog>
#include <future>

#include "ui/workspace/engine.hpp"

class QComboBox;
class QDialogButtonBox;
class QLabel;
class QTreeWidget;

namespace concord::ui {

class DeviceDialog : public QDialog {
    Q_OBJECT

public:
    DeviceDialog(const device::DeviceCatalogue& catalogue, DeviceChoice current, QWidget* parent);
    const DeviceChoice& choice() const { return choice_; }

private:
    void show_listing(const device::DeviceCatalogue::Listing& listing);
    void read_choice();

    DeviceChoice choice_;
    std::vector<device::DeviceInfo> devices_;
    QTreeWidget* list_;
    QLabel* missing_;
    QComboBox* precision_;
    QDialogButtonBox* buttons_;
    /// Waking drivers takes time, so it happens off the window's thread.
    std::future<void> search_;
};

}  // namespace concord::ui
