#include "core/verify/comparison/tolerance.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace concord::verify {
namespace {

using device::Precision;

/// For a sound device to fail, all of these would have to land by chance within an eighth of its error.
constexpr int jittered_runs = 12;
constexpr double margin = 8;
constexpr double coarse_error = 1e-3;
constexpr double largest_finite_error = 1e300;
constexpr std::size_t first_batch = 2;
constexpr std::size_t largest_batch = 256;

/// Widens the tolerances at these positions until they cover the errors, and gives the positions that none covers.
std::vector<std::size_t> widen(std::vector<std::size_t> left, std::span<const Pair> pairs, const ComparisonRules& rules,
                               std::span<double> tolerances) {
    // In single precision a jittered run also shows what rounding the inputs and underflow cost. In double, runs are
    // set against each other, so that a fault in the passes, which they share with the device, excuses nothing.
    const bool is_against_reference = rules.precision == Precision::Single;
    std::vector<double> earlier;
    for (int seed = 0; seed < jittered_runs && !left.empty(); ++seed) {
        const std::vector<double> values = rules.jittered(seed, left);
        std::vector<std::size_t> still;
        std::vector<double> still_values;
        for (std::size_t k = 0; k < left.size(); ++k) {
            const Pair& pair = pairs[left[k]];
            const double centre = is_against_reference ? pair.expected : (seed == 0 ? values[k] : earlier[k]);
            double& tolerance = tolerances[left[k]];
            tolerance = std::max(tolerance, margin * error_of({values[k], centre, pair.scale}, rules.precision));
            // Where runs share no digit, the reference's value is noise too, and any number will do.
            const bool is_noise = seed > 0 && std::abs(values[k] - earlier[k]) > std::abs(values[k] + earlier[k]) / 2;
            if (is_noise) tolerance = std::max(tolerance, largest_finite_error);
            if (!std::isfinite(values[k])) tolerance = HUGE_VAL;
            if (error_of(pair, rules.precision) <= tolerance) continue;
            still.push_back(left[k]);
            still_values.push_back(values[k]);
        }
        left = std::move(still);
        earlier = std::move(still_values);
    }
    return left;
}

}  // namespace

double error_of(const Pair& pair, Precision precision) {
    if (!std::isfinite(pair.expected)) return 0;
    if (!std::isfinite(pair.found)) return HUGE_VAL;
    const double underflow = precision == Precision::Single ? 1e-30 : 1e-290;
    return std::min(std::abs(pair.found - pair.expected) / std::max(underflow, pair.scale), largest_finite_error);
}

Agreement compare(std::span<const Pair> pairs, const ComparisonRules& rules) {
    Agreement agreement{.tolerance = rules.least};
    std::vector<double> errors(pairs.size());
    std::vector<std::size_t> suspects;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        errors[i] = error_of(pairs[i], rules.precision);
        agreement.intensities += pairs[i].is_intensity ? 1 : 0;
        agreement.coarse += pairs[i].is_intensity && errors[i] >= coarse_error ? 1 : 0;
        if (errors[i] > rules.least) suspects.push_back(i);
    }
    std::stable_sort(suspects.begin(), suspects.end(), [&](auto a, auto b) { return errors[a] > errors[b]; });

    std::vector<double> tolerances(pairs.size(), rules.least);
    for (auto next = suspects.begin(); next != suspects.end();) {
        const std::size_t done = next - suspects.begin();
        if (done > 0 && rules.is_out_of_time()) break;
        const auto end = next + std::min(std::clamp(done, first_batch, largest_batch), suspects.size() - done);
        const std::vector<std::size_t> failed = widen({next, end}, pairs, rules, tolerances);
        if (!failed.empty()) return {false, failed[0], errors[failed[0]], tolerances[failed[0]]};
        next = end;
    }
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        agreement.overflows = agreement.overflows || std::isinf(errors[i]);
        if (errors[i] > tolerances[i] || !(errors[i] / tolerances[i] > agreement.error / agreement.tolerance)) continue;
        agreement.worst = i;
        agreement.error = errors[i];
        agreement.tolerance = tolerances[i];
    }
    return agreement;
}

std::string describe(const Pair& pair, std::string_view source) {
    // Enough digits to show where the two part.
    const double apart = std::abs(pair.found / pair.expected - 1);
    const int digits = apart > 0 && apart < 1 ? std::clamp(3 - static_cast<int>(std::log10(apart)), 4, 17) : 4;
    const std::string found = std::isnan(pair.found) ? "NaN" : fmt::format("{:.{}g}", pair.found, digits);
    return fmt::format("gives {} where {} {:.{}g}", found, source, pair.expected, digits);
}

}  // namespace concord::verify
