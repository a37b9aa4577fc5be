// Runs the suite on a thread of its own, and reports on the window's thread.
#pragma once

#include <QObject>
#include <future>

#include "core/verify/suite.hpp"

namespace concord::ui {

class TestRun : public QObject {
    Q_OBJECT

public:
    explicit TestRun(device::DeviceCatalogue catalogue) : catalogue_(std::move(catalogue)) {}
    ~TestRun() override { cancel(); }

    /// Stores the verdict at the end.
    void start(const verify::Plan& plan);
    void cancel() { stop_ = true; }
    bool is_running() const { return is_running_; }

    const verify::Plan& plan() const { return plan_; }
    /// Of the last run that ended.
    const verify::Findings& findings() const { return findings_; }
    /// Why that run did not take place, or its verdict was not stored.
    const QString& error() const { return error_; }

Q_SIGNALS:
    void progressed(const std::vector<concord::verify::Row>& rows, double part_done);
    void finished();

private:
    void work();

    device::DeviceCatalogue catalogue_;
    verify::Plan plan_;
    verify::Findings findings_;
    QString error_;
    bool is_running_ = false;
    std::atomic<bool> stop_ = false;
    /// Last, so that the thread ends before anything that it uses.
    std::future<void> thread_;
};

}  // namespace concord::ui
