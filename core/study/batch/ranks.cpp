#include "core/study/batch/ranks.hpp"

#include <future>
#include <thread>

#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

/// MPI's own waiting would spin on a core that has work to do.
constexpr std::chrono::microseconds idle_pause{300};

Messenger::Message wait_for_message(Messenger& messenger) {
    for (;; std::this_thread::sleep_for(idle_pause)) {
        if (std::optional<Messenger::Message> message = messenger.receive()) return *std::move(message);
    }
}

/// Unlike JSON's text, CBOR carries a file's name that is not UTF-8.
void post(Messenger& messenger, int rank, const Json& content) {
    std::string bytes;
    Json::to_cbor(content, bytes);
    messenger.send(rank, bytes);
}

class RemoteScheduler : public ItemSource {
public:
    explicit RemoteScheduler(Messenger& messenger) : messenger_(messenger) {}

    std::optional<Item> next() override {
        const std::scoped_lock lock(mutex_);
        post(messenger_, 0, "next");
        const Json item = Json::from_cbor(wait_for_message(messenger_).text);
        if (item.is_null()) return std::nullopt;
        return Item{item.at("number"), item.at("folder"), item.at("overrides")};
    }

    void finish(std::size_t number, const ItemOutcome& outcome) override {
        const std::scoped_lock lock(mutex_);
        post(messenger_, 0, {{"number", number}, {"outcome", outcome_json(outcome)}, {"reused", outcome.is_reused}});
    }

private:
    Messenger& messenger_;
    std::mutex mutex_;
};

void serve_ranks(BatchScheduler& scheduler, Messenger& messenger, bool shares_items, const Control& control) {
    for (int working = messenger.size() - 1; working > 0;) {
        const auto [sender, text] = wait_for_message(messenger);
        const Json request = Json::from_cbor(text);
        if (request == "leave") {
            --working;
        } else if (request == "next") {
            const std::optional<Item> item = shares_items && !control.is_stopped() ? scheduler.next() : std::nullopt;
            post(messenger, sender,
                 item ? Json{{"number", item->number}, {"folder", item->folder}, {"overrides", item->overrides}}
                      : Json());
        } else {
            ItemOutcome outcome = read_outcome(request.at("outcome").get<std::string>(), "another rank");
            outcome.is_reused = request.at("reused");
            scheduler.finish(request.at("number"), outcome);
        }
    }
}

}  // namespace

void lead_ranks(const Batch& batch, BatchScheduler& scheduler, Messenger& messenger, const Target& target,
                const Control& control) {
    std::future<void> serving =
        std::async(std::launch::async, [&] { serve_ranks(scheduler, messenger, !batch.is_chained, control); });
    work_through(batch, scheduler, scheduler.items().size(), target, control);
    serving.get();
}

void follow_rank_zero(const Batch& batch, Messenger& messenger, const Target& target, const Control& control) {
    RemoteScheduler scheduler(messenger);
    work_through(batch, scheduler, SIZE_MAX, target, control);
    post(messenger, 0, "leave");
}

}  // namespace concord::study
