// The stand-in's streams. Nothing runs until the host waits for it, so a missing wait, or memory that is reused too
// soon, gives wrong numbers here as it could on a card.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace stand_in {

using Operation = std::function<void()>;
using Graph = std::vector<Operation>;

class Stream {
public:
    void add(Operation operation) {
        if (captured) return captured->push_back(std::move(operation));
        waiting_.push_back(std::move(operation));
    }

    std::size_t done() const { return done_; }
    std::size_t added() const { return done_ + waiting_.size(); }

    void run_until(std::size_t count) {
        while (done_ < count) {
            const Operation next = std::move(waiting_.front());
            waiting_.pop_front();
            ++done_;
            next();
        }
    }

    std::optional<Graph> captured;

private:
    std::deque<Operation> waiting_;
    std::size_t done_ = 0;
};

struct Event {
    std::shared_ptr<Stream> stream;
    std::size_t after = 0;
};

}  // namespace stand_in
