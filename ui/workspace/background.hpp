// A thread that does jobs in turn, and hands each one's outcome to the window's thread.
#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace concord::ui {

class Background : public QObject {
public:
    using Outcome = std::function<void()>;
    /// It must not throw. Its outcome may be null.
    using Work = std::function<Outcome()>;

    Background();
    /// Does the jobs that are waiting, and drops their outcomes.
    ~Background() override;

    /// From any thread. It replaces a waiting job with the same `key`, unless that is null.
    void submit(Work work, const void* key = nullptr);

private:
    void serve();

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::pair<const void*, Work>> waiting_;
    bool is_closing_ = false;
    std::thread thread_;
};

}  // namespace concord::ui
