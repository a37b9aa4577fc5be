// Works through a batch on a thread of its own, and holds the outcomes for the window.
#pragma once

#include <QTimer>

#include "core/study/batch/items.hpp"
#include "core/study/batch/outcome.hpp"
#include "core/study/runtime/opened_device.hpp"
#include "ui/workspace/background.hpp"
#include "ui/workspace/message.hpp"

namespace concord::ui {

using study::DeviceChoice;
using study::OpenedDevice;

class BatchRunner : public QObject {
    Q_OBJECT

public:
    explicit BatchRunner(device::DeviceCatalogue catalogue);
    ~BatchRunner() override { stop(); }

    /// Of one series of files. It takes the place of any earlier batch.
    void start(study::Batch batch, const DeviceChoice& device);
    /// Shows one that was worked through before.
    void show(study::Batch batch, std::vector<study::ItemOutcome> outcomes);
    void stop();
    void clear();

    bool is_busy() const { return is_busy_; }
    /// Null without one.
    const std::shared_ptr<const study::Batch>& batch() const { return batch_; }
    /// One for each file.
    const std::vector<study::ItemOutcome>& outcomes() const { return outcomes_; }
    std::size_t count(study::ItemOutcome::Status status) const;

Q_SIGNALS:
    /// It has started or ended.
    void changed();
    /// There are new outcomes.
    void advanced();
    void noticed(const concord::ui::Message& message);

private:
    Message summary() const;

    device::DeviceCatalogue catalogue_;
    std::shared_ptr<const study::Batch> batch_;
    std::vector<study::ItemOutcome> outcomes_;
    std::shared_ptr<std::atomic<bool>> stop_;
    bool is_busy_ = false;
    QTimer frame_;
    Background background_;
};

}  // namespace concord::ui
