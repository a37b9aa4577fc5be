#include "core/network/wiring/connect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

namespace concord::network {
namespace {

constexpr double tested_pair_limit = 1e12;
constexpr int sampled_rows = 32;
constexpr double sampled_in_row = 1 << 14;

/// The random numbers that choose among one neuron's counters.
class Chooser {
public:
    Chooser(std::uint64_t seed, std::int64_t stream, int neuron) : seed_(seed), stream_(stream), neuron_(neuron) {}

    /// Each of `count` with this chance, by leaping from one to the next.
    template <typename Take>
    void by_chance(std::int64_t count, double chance, Take take) {
        if (chance >= 1) {
            for (std::int64_t k = 0; k < count; ++k) take(k);
        } else if (chance > 0) {
            const double scale = 1 / std::log1p(-chance);
            for (std::int64_t k = 0;; ++k) {
                const double leap = std::log(uniform()) * scale;
                if (leap >= static_cast<double>(count - k)) return;
                take(k += static_cast<std::int64_t>(leap));
            }
        }
    }

    /// Floyd's sample, in rising order.
    template <typename Take>
    void by_number(std::int64_t count, std::int64_t size, Take take) {
        std::unordered_set<std::int64_t> chosen;
        for (std::int64_t last = count - size; last < count; ++last) {
            if (!chosen.insert(static_cast<std::int64_t>(uniform() * static_cast<double>(last + 1))).second)
                chosen.insert(last);
        }
        std::vector<std::int64_t> sorted(chosen.begin(), chosen.end());
        std::sort(sorted.begin(), sorted.end());
        for (const std::int64_t k : sorted) take(k);
    }

private:
    double uniform() {
        if (used_ % 4 == 0) words_ = random_words(seed_, stream_, neuron_, used_ / 4);
        return uniform_of(words_[used_++ % 4]);
    }

    std::uint64_t seed_;
    std::int64_t stream_;
    int neuron_;
    std::uint32_t used_ = 0;
    Words words_{};
};

/// Tries the pairs of a rule in the first copy, and tells `made` of each that gets synapses: (outer neuron, partner,
/// how many).
template <typename Made>
class Connector {
public:
    Connector(const Model& model, const Values& values, const Population& synapses, Made made)
        : model_(model),
          rule_(synapses.connect),
          outer_(synapses.end(rule_.outer)),
          inner_(synapses.end(opposite(rule_.outer))),
          ranges_(model, values, {rule_.start, rule_.stop, rule_.step, rule_.probability, rule_.sample_size}),
          partners_(model, values, {rule_.partner}),
          tests_(model, values, {rule_.condition, rule_.count}),
          made_(made) {}

    struct Row {
        double start;
        double step;
        std::int64_t counters;
        double chance;
        /// Negative where there is none.
        std::int64_t sample_size;

        double drawn() const {
            return sample_size >= 0 ? static_cast<double>(sample_size) : static_cast<double>(counters) * chance;
        }
    };

    Row row_of(int neuron) {
        ranges_.elements(rule_.outer)[0] = neuron;
        ranges_.ticks[0] = neuron / model_.copies;
        ranges_.run(1);
        const auto whole = [&](int formula) {
            const double value = std::trunc(ranges_.result(formula)[0]);
            if (std::isnan(value) || std::abs(value) > synapse_limit)
                fail(neuron, fmt::format("a range has the bound {}", value));
            return value;
        };
        const double step = whole(2);
        if (step == 0) fail(neuron, "a range has a step of 0");
        const auto counters = static_cast<std::int64_t>(std::max(std::ceil((whole(1) - whole(0)) / step), 0.0));
        const double chance = rule_.probability ? ranges_.result(3)[0] : 1;
        if (std::isnan(chance)) fail(neuron, "the probability is NaN");
        Row row{whole(0), step, counters, std::clamp(chance, 0.0, 1.0), -1};
        if (!rule_.sample_size) return row;
        const auto size = static_cast<std::int64_t>(whole(4));
        row.sample_size = std::clamp<std::int64_t>(size, 0, counters);
        if (size != row.sample_size && !rule_.text.skips_invalid)
            fail(neuron, fmt::format("a sample of {} cannot be drawn from {}", size, counters));
        return row;
    }

    void try_row(int neuron, const Row& row) {
        int waiting = 0;
        int tried = 0;
        const auto take = [&](std::int64_t k) {
            partners_.placeholder[waiting] = row.start + static_cast<double>(k) * row.step;
            partners_.elements(Side::Own)[waiting] = model_.copies * tried++;
            if (++waiting == HostEvaluator::capacity) try_counters(neuron, std::exchange(waiting, 0));
        };
        Chooser chooser(model_.seed, rule_.stream, neuron / model_.copies);
        row.sample_size >= 0 ? chooser.by_number(row.counters, row.sample_size, take)
                             : chooser.by_chance(row.counters, row.chance, take);
        try_counters(neuron, waiting);
    }

    void try_lists() {
        const ConnectText& text = rule_.text;
        const auto item = [](const FieldValue& given, std::size_t k) { return given.numbers[given.is_list ? k : 0]; };
        const std::size_t count = text.i.is_list ? text.i.numbers.size() : text.j.numbers.size();
        for (std::size_t k = 0; k < count; ++k) {
            const int source = tests_.elements(Side::Pre)[0] = in_first_copy(outer_, item(text.i, k));
            const int target = tests_.elements(Side::Post)[0] = in_first_copy(inner_, item(text.j, k));
            tests_.elements(Side::Own)[0] = model_.copies * static_cast<int>(k);
            tests_.placeholder[0] = text.p.is_list ? item(text.p, k) : 0;
            tests_.run(1);
            if (tests_.result(0)[0] != 0) make(source, target, text.n.is_list ? item(text.n, k) : tests_.result(1)[0]);
        }
    }

private:
    int in_first_copy(const Range& range, double index) const {
        return range.first + static_cast<int>(index) * model_.copies;
    }

    [[noreturn]] void fail(int neuron, const std::string& cause) const {
        rule_.text.origin.fail(
            fmt::format("for {} = {}, {}", rule_.outer == Side::Pre ? 'i' : 'j', neuron - outer_.first, cause));
    }

    void make(int neuron, int partner, double count) {
        if (std::isnan(count) || count < 0) fail(neuron, fmt::format("n is {}; it must be 0 or more", count));
        made_(neuron, partner, static_cast<std::int64_t>(std::min(count, 1e15)));
    }

    void try_counters(int neuron, int count) {
        for (HostEvaluator* evaluator : {&partners_, &tests_}) {
            std::fill_n(evaluator->elements(rule_.outer).begin(), count, neuron);
            std::fill_n(evaluator->ticks.begin(), count, neuron / model_.copies);
        }
        partners_.run(count);
        const HostEvaluator::Column<double>& wanted = partners_.result(0);
        const auto exists = [&](int k) { return wanted[k] >= 0 && wanted[k] * model_.copies < inner_.size; };
        HostEvaluator::Column<int>& partners = tests_.elements(opposite(rule_.outer));
        for (int k = 0; k < count; ++k) partners[k] = in_first_copy(inner_, exists(k) ? wanted[k] : 0);
        std::copy_n(partners_.elements(Side::Own).begin(), count, tests_.elements(Side::Own).begin());
        std::copy_n(partners_.placeholder.begin(), count, tests_.placeholder.begin());
        tests_.run(count);
        const HostEvaluator::Column<double>& holds = tests_.result(0);
        const HostEvaluator::Column<double>& counts = tests_.result(1);
        for (int k = 0; k < count; ++k) {
            if (exists(k)) {
                if (holds[k] != 0) make(neuron, partners[k], counts[k]);
            } else if (!rule_.text.skips_invalid &&
                       (holds[k] != 0 || reads_end(rule_.condition, opposite(rule_.outer)))) {
                fail(neuron, fmt::format("the other index is {}, but that group has {} neurons, numbered from 0; "
                                         "mend it, or add skip_if_invalid = true",
                                         wanted[k], inner_.size));
            }
        }
    }

    const Model& model_;
    const ConnectRule& rule_;
    Range outer_;
    Range inner_;
    HostEvaluator ranges_;
    HostEvaluator partners_;
    HostEvaluator tests_;
    Made made_;
};

/// Each synapse is followed by its twins in the other copies.
Pairs in_all_copies(Pairs first, int copies) {
    if (copies == 1) return first;
    Pairs all{first.outer};
    first.for_each(first.outer, [&](int number, int neuron) {
        for (int copy = 0; copy < copies; ++copy) {
            all.partners.emplace_back() = first.partners[number] + copy;
            all.runs.push_back({neuron + copy, all.count()});
        }
    });
    return all;
}

}  // namespace

Pairs connect(const Model& model, const Values& values, const Population& synapses, std::int64_t expected,
              std::int64_t most, const Control& control) {
    const ConnectRule& rule = synapses.connect;
    Pairs pairs{rule.outer};
    pairs.partners.reserve(expected + expected / 8);
    Connector connector(model, values, synapses, [&](int neuron, int partner, std::int64_t count) {
        if (pairs.count() + count > most)
            rule.text.origin.fail(fmt::format("this makes over {} synapses, which is all there is room for", most));
        if (pairs.runs.empty() || pairs.runs.back().neuron != neuron) pairs.runs.push_back({neuron, 0});
        for (; count > 0; --count) pairs.partners.emplace_back() = partner;
        pairs.runs.back().end = pairs.count();
    });
    if (rule.is_listed()) {
        connector.try_lists();
        return in_all_copies(std::move(pairs), model.copies);
    }
    const Range& outer = synapses.end(rule.outer);
    control.begin("wiring " + synapses.name);
    for (int neuron = outer.first; neuron < outer.end(); neuron += model.copies) {
        control.throw_if_stopped();
        control.report(static_cast<double>(neuron - outer.first) / outer.size);
        connector.try_row(neuron, connector.row_of(neuron));
    }
    return in_all_copies(std::move(pairs), model.copies);
}

double expected_synapses(const Model& model, const Values& values, const Population& synapses) {
    const ConnectRule& rule = synapses.connect;
    double total = 0;
    double weight = model.copies;
    Connector connector(model, values, synapses,
                        [&](int, int, std::int64_t count) { total += weight * static_cast<double>(count); });
    if (rule.is_listed()) {
        connector.try_lists();
        return total;
    }
    const Range& outer = synapses.end(rule.outer);
    const int neurons = outer.size / model.copies;
    const int rows = neurons <= 4 * sampled_rows ? neurons : sampled_rows;
    const double rows_for_each = static_cast<double>(outer.size) / rows;
    double tested = 0;
    for (int k = 0; k < rows; ++k) {
        const int neuron = outer.first + static_cast<int>((k + 0.5) * rows_for_each / model.copies) * model.copies;
        auto row = connector.row_of(neuron);
        const double drawn = row.drawn();
        tested += drawn * rows_for_each;
        if (rule.condition.is(1) && rule.count.is(1) && !rule.text.skips_invalid) {
            total += drawn * rows_for_each;
            continue;
        }
        weight = rows_for_each * std::max(drawn / sampled_in_row, 1.0);
        if (drawn > sampled_in_row)
            row = {row.start, row.step, row.counters, sampled_in_row / static_cast<double>(row.counters), -1};
        connector.try_row(neuron, row);
    }
    if (tested > tested_pair_limit && total < synapse_limit) {
        rule.text.origin.fail(
            fmt::format("this would test {:.2g} pairs, and the limit is {:g}; name the partners, as "
                        "in j = \"k for k in range(i - 5, i + 6)\"",
                        tested, tested_pair_limit));
    }
    return total;
}

}  // namespace concord::network
