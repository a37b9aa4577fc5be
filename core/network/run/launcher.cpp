#include "core/network/run/launcher.hpp"

#include <algorithm>
#include <utility>

namespace concord::network {

StepLauncher::StepLauncher(Store& store, Stages& stages)
    : store_(store), stages_(stages), plan_(store.mapping().plan(store, stages)) {}

void StepLauncher::launch(const Timetable& table) {
    std::vector<device::LaunchOrder> orders = orders_of(table);
    if (orders.empty()) return;
    set_time(table.turns);
    has_deferred_ = has_deferred_ || (!table.turns[0].empty() && std::ranges::any_of(stages_, &Stage::is_deferred));
    if (plan_.looping) return loop_over(*plan_.looping, orders);
    sequence_of(std::move(orders)).replay();
}

bool StepLauncher::launch_deferred(int next_step) {
    if (!std::exchange(has_deferred_, false)) return false;
    if (!deferred_) {
        device::Commands commands;
        for (const Stage& stage : stages_) {
            if (stage.is_deferred) commands.add(stage.compiled(store_.device()));
        }
        deferred_ = std::move(commands);
    }
    std::vector<std::vector<Timetable::Turn>> turns(store_.model().clocks.size());
    turns[0] = {{next_step, next_step}};
    set_time(turns);
    store_.device().submit(*deferred_);
    return true;
}

void StepLauncher::start_afresh() {
    laid_out_.clear();
    has_deferred_ = false;
    store_.clear_zeros();
}

std::vector<device::LaunchOrder> StepLauncher::orders_of(const Timetable& table) {
    std::vector<device::LaunchOrder> orders;
    for (const auto& [number, turn] : table.orders) {
        const auto own = std::ranges::equal_range(plan_.entries, number, {}, &Plan::Entry::operation);
        for (const Plan::Entry& entry : own) {
            const auto launch = static_cast<int>(&entry - plan_.entries.data());
            if (entry.lays_out < 0 || laid_out_.insert(launch).second) orders.push_back({launch, turn});
        }
        const Operation& operation = store_.model().schedule[number];
        if (operation.kind != Operation::Kind::Learn) continue;
        std::erase_if(laid_out_,
                      [&](int launch) { return plan_.entries[launch].lays_out == operation.writes[0].variable; });
    }
    return orders;
}

void StepLauncher::set_time(const std::vector<std::vector<Timetable::Turn>>& turns) {
    for (int clock = 0; clock < std::ssize(turns); ++clock) {
        if (turns[clock].empty()) continue;
        // A sequence's buffers keep their sizes.
        std::vector<Timetable::Turn> all = turns[clock];
        all.resize(store_.tuning().turn_limit);
        store_.moments(clock).assign_bytes(std::as_bytes(std::span(all)));
    }
    for (const Stage& stage : stages_) work_out_timed(stage, turns[store_.model().schedule[stage.operation].clock]);
}

void StepLauncher::work_out_timed(const Stage& stage, const std::vector<Timetable::Turn>& turns) const {
    if (stage.timed.empty() || turns.empty()) return;
    const int lag = stage.is_deferred ? 1 : 0;
    HostEvaluator evaluator(store_.model(), store_.network().values, stage.timed);
    std::vector<double> values;
    for (std::size_t first = 0; first < turns.size(); first += HostEvaluator::capacity) {
        const auto count = static_cast<int>(std::min<std::size_t>(HostEvaluator::capacity, turns.size() - first));
        for (int k = 0; k < count; ++k) {
            evaluator.steps[k] = std::max(turns[first + k].step - lag, 0);
            evaluator.ticks[k] = std::max(turns[first + k].tick - lag, 0);
        }
        evaluator.run(count);
        for (int k = 0; k < count; ++k) {
            for (std::size_t formula = 0; formula < stage.timed.size(); ++formula)
                values.push_back(evaluator.result(formula)[k]);
        }
    }
    values.resize(stage.timed_values->size());
    stage.timed_values->assign_reals(values);
}

void StepLauncher::loop_over(const Plan::Looping& looping, const std::vector<device::LaunchOrder>& orders) {
    std::vector<int> list{static_cast<int>(orders.size())};
    for (const auto [launch, turn] : orders) list.insert(list.end(), {launch, turn});
    looping.orders->assign(list);
    device::Commands commands{{looping.launch}};
    for (int first = 0; first < list[0]; first += looping.orders_in_launch) commands.orders.push_back({0, first});
    store_.device().submit(commands);
}

device::Sequence& StepLauncher::sequence_of(std::vector<device::LaunchOrder> orders) {
    constexpr std::size_t kept = 8;
    const auto known = std::ranges::find_if(sequences_, [&](const auto& one) { return one.first == orders; });
    if (known != sequences_.end()) {
        std::rotate(known, known + 1, sequences_.end());
    } else {
        if (sequences_.size() == kept) sequences_.erase(sequences_.begin());
        std::unique_ptr<device::Sequence> sequence = store_.device().prepare({plan_.launches, orders});
        sequences_.emplace_back(std::move(orders), std::move(sequence));
    }
    return *sequences_.back().second;
}

}  // namespace concord::network
