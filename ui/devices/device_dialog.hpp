// Lists the devices, tests and times them, and picks the device and the precision.
#pragma once

#include <QDialog>

#include "ui/devices/test_run.hpp"
#include "ui/workspace/compute_thread.hpp"

class QComboBox;
class QLabel;

namespace concord::ui {

class DeviceList;
class SpeedPane;
class TestPane;

class DeviceDialog : public QDialog {
    Q_OBJECT

public:
    /// A test can be of the study, if that has anything to compute.
    DeviceDialog(const device::DeviceCatalogue& catalogue, DeviceChoice current,
                 std::shared_ptr<const study::Study> study, QWidget* parent);
    const DeviceChoice& choice() const { return choice_; }

    /// Tests an unchecked device first, and asks before it takes one that diverges.
    void accept() override;
    /// Cancels a test or a timing that is running; otherwise closes.
    void reject() override;

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void show_listing(const device::DeviceCatalogue::Listing& listing);
    void refresh();
    bool is_busy() const;
    device::Precision precision() const;
    enum class Suite { Quick, Whole, Study };
    void test(Suite suite, std::optional<device::Precision> precision);
    void finish_test();
    void take_device(bool diverges);

    DeviceChoice choice_;
    std::shared_ptr<const study::Study> study_;
    TestRun run_;
    /// The test that is running is the one that `accept` asked for.
    bool is_choosing_ = false;
    DeviceList* list_;
    QLabel* missing_;
    QComboBox* precision_;
    QComboBox* suite_;
    QPushButton* test_;
    QPushButton* time_;
    QPushButton* use_;
    SpeedPane* speed_;
    TestPane* pane_;
    /// Waking drivers takes time, so it happens off the window's thread.
    std::future<void> search_;
};

}  // namespace concord::ui
