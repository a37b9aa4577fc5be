// Tunes and times a device on a thread of its own, and shows its speed beside the CPU's.
#pragma once

#include <QWidget>
#include <future>

#include "core/bench/bench.hpp"
#include "ui/workspace/compute_thread.hpp"

class QLabel;
class QTreeWidget;

namespace concord::ui {

class SpeedPane : public QWidget {
    Q_OBJECT

public:
    explicit SpeedPane(device::DeviceCatalogue catalogue);
    ~SpeedPane() override { cancel(); }

    void start(const DeviceChoice& choice, bool is_quick);
    void cancel() { stop_ = true; }
    bool is_running() const { return is_running_; }

Q_SIGNALS:
    void progressed(double part_done);
    /// With a sentence on how it ended.
    void finished(const QString& outcome, bool has_failed);

private:
    void work(const DeviceChoice& choice, bool is_quick);
    void show_report(const bench::Report& report);

    device::DeviceCatalogue catalogue_;
    QLabel* advice_;
    QLabel* rates_;
    QTreeWidget* table_;
    bool is_running_ = false;
    std::atomic<bool> stop_ = false;
    /// Last, so that the thread ends before anything that it uses.
    std::future<void> thread_;
};

}  // namespace concord::ui
