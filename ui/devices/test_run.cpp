#include "ui/devices/test_run.hpp"

#include "core/verify/verdicts.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

void TestRun::start(const verify::Plan& plan) {
    if (is_running_) return;
    plan_ = plan;
    findings_ = {};
    error_.clear();
    is_running_ = true;
    stop_ = false;
    thread_ = std::async(std::launch::async, &TestRun::work, this);
}

void TestRun::work() {
    verify::Findings findings;
    QString error;
    try {
        findings = verify::run_suite(plan_, catalogue_, &stop_, [this](const auto& rows, double part_done) {
            QMetaObject::invokeMethod(this, [=, this] { Q_EMIT progressed(rows, part_done); });
        });
        verify::Verdicts::of_user().store(plan_, findings);
    } catch (const std::exception& failure) {
        error = from_core(failure.what());
    }
    QMetaObject::invokeMethod(this, [=, this] {
        findings_ = findings;
        error_ = error;
        is_running_ = false;
        Q_EMIT finished();
    });
}

}  // namespace concord::ui
