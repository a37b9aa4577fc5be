#include "ui/workspace/background.hpp"

namespace concord::ui {

Background::Background() : thread_([this] { serve(); }) {}

Background::~Background() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Background::submit(Work work, const void* key) {
    const std::lock_guard lock(mutex_);
    if (key != nullptr) std::erase_if(waiting_, [&](const auto& job) { return job.first == key; });
    waiting_.emplace_back(key, std::move(work));
    wake_.notify_one();
}

void Background::serve() {
    for (;;) {
        std::unique_lock lock(mutex_);
        wake_.wait(lock, [&] { return !waiting_.empty() || is_closing_; });
        if (waiting_.empty()) return;
        const Work work = std::move(waiting_.front().second);
        waiting_.pop_front();
        lock.unlock();
        if (Outcome outcome = work()) QMetaObject::invokeMethod(this, std::move(outcome));
    }
}

}  // namespace concord::ui
