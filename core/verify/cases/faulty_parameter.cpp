#include "core/verify/cases/faulty_parameter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace concord::verify {
namespace {

constexpr int solver_steps = 12;

/// Compares readings by what each of a model's two kernels gave, since a driver may spoil only one of them.
class Likeness {
public:
    Likeness(const ModelComparison& comparison, const Observation& base)
        : comparison_(comparison),
          base_(base),
          rounding_(least_tolerance(comparison.devices().precision) / 5),
          curve_fault_(curve_gap(base.found, base.expected)),
          moment_fault_(moment_gap(base.found, base.expected)) {}

    /// The fault stands well clear of rounding, and in a curve, over much of it.
    bool is_clear() const { return is_clear(curve_fault_) || is_clear(moment_fault_); }

    /// In the kernels that are at fault, or to within rounding in both.
    bool are_alike(const Reading& a, const Reading& b, bool in_both = false) const {
        const auto is_small = [&](double gap, double fault) {
            return in_both ? gap < rounding_ : !is_clear(fault) || gap < rounding_ + 1e-3 * std::min(fault, 1.0);
        };
        return is_small(curve_gap(a, b), curve_fault_) && is_small(moment_gap(a, b), moment_fault_);
    }

    /// On their own scale, however small the fault has made them.
    bool are_unchanged(const Reading& a, const Reading& b) const {
        const std::vector<double> part = spoilt_part(a);
        return std::ranges::equal(part, spoilt_part(b), [&](double x, double y) { return gap(x, y, 0) < rounding_; });
    }

    /// The numbers of a reading that come from the kernels at fault.
    std::vector<double> spoilt_part(const Reading& reading) const {
        std::vector<double> part;
        for (std::size_t i = 0; is_clear(curve_fault_) && i < comparison_.trial().points.q.size(); ++i)
            part.push_back(undivided(reading, i));
        if (is_clear(moment_fault_)) part.insert(part.end(), reading.begin() + comparison_.curve_size(), reading.end());
        return part;
    }

private:
    bool is_clear(double fault) const { return fault > 10 * rounding_; }

    static double gap(double a, double b, double usual) {
        if (!std::isfinite(a) || !std::isfinite(b)) return std::isfinite(a) == std::isfinite(b) ? 0 : 1;
        return std::abs(a - b) / std::max({1e-290, std::abs(b), std::abs(usual)});
    }

    double undivided(const Reading& reading, std::size_t i) const {
        return (reading[i] - base_.values[scattering::CompositeModel::background]) * reading.back();
    }

    /// Leaves out a tenth of the points, as minima.
    double curve_gap(const Reading& a, const Reading& b) const {
        std::vector<double> gaps(comparison_.trial().points.q.size());
        for (std::size_t i = 0; i < gaps.size(); ++i)
            gaps[i] = gap(undivided(a, i), undivided(b, i), undivided(base_.expected, i));
        const auto decile = gaps.begin() + gaps.size() * 9 / 10;
        std::nth_element(gaps.begin(), decile, gaps.end());
        return *decile;
    }

    double moment_gap(const Reading& a, const Reading& b) const {
        double largest = 0;
        for (std::size_t i = comparison_.curve_size(); i < a.size(); ++i)
            largest = std::max(largest, gap(a[i], b[i], base_.expected[i]));
        return largest;
    }

    const ModelComparison& comparison_;
    const Observation& base_;
    double rounding_;
    double curve_fault_;
    double moment_fault_;
};

/// Empty where the reference has no curve.
Reading reference_with(ModelComparison& comparison, std::vector<double> values, int slot, double value) {
    values[slot] = value;
    try {
        return comparison.on_reference(values);
    } catch (const CannotCompare&) {
        return {};
    }
}

/// The value of one parameter that brings the reference's curve nearest to the device's, by Gauss-Newton steps.
double nearest_value(ModelComparison& comparison, const Likeness& likeness, const Observation& base, int slot) {
    const auto on_reference = [&](double value) {
        const Reading reading = reference_with(comparison, base.values, slot, value);
        return reading.empty() ? reading : likeness.spoilt_part(reading);
    };
    const std::vector<double> found = likeness.spoilt_part(base.found);
    const scattering::ParameterSpec& limits = comparison.trial().composite.slots[slot];
    const auto distance = [&](double value) {
        const std::vector<double> here = on_reference(value);
        double sum = here.empty() ? HUGE_VAL : 0;
        for (std::size_t i = 0; i < here.size(); ++i) {
            const double gap = std::abs(found[i] - here[i]) / (std::abs(here[i]) + std::abs(found[i]));
            sum += std::isfinite(gap) ? gap : 0;
        }
        return sum;
    };
    // Fringes make false minima, so the steps start from the best of a ladder.
    std::vector<double> ladder{base.values[slot]};
    for (const double change : {0.002, 0.005, 0.01, 0.02, 0.05, 0.1}) {
        for (const double factor : {1 - change, 1 + change})
            ladder.push_back(std::clamp(ladder[0] * factor, limits.min, limits.max));
    }
    double value = std::ranges::min(ladder, {}, distance);
    for (int step = 0; step < solver_steps; ++step) {
        const double nudge = (value == 0 ? 1e-6 : 1e-6 * std::abs(value)) * (value >= limits.max ? -1 : 1);
        const std::vector<double> here = on_reference(value);
        const std::vector<double> beside = on_reference(value + nudge);
        double pull = 0;
        double stiffness = 0;
        for (std::size_t i = 0; i < std::min(here.size(), beside.size()); ++i) {
            // With its neighbour, or the floor of a minimum would outweigh all else.
            const bool has_neighbour =
                i > 0 && i + 1 < comparison.trial().points.q.size() && found.size() >= comparison.curve_size();
            const double scale = std::abs(here[i]) + std::abs(found[i]) + (has_neighbour ? std::abs(found[i - 1]) : 0);
            const double slope = (beside[i] - here[i]) / nudge / scale;
            if (!std::isfinite(slope * found[i])) continue;
            pull += slope * (found[i] - here[i]) / scale;
            stiffness += slope * slope;
        }
        if (!std::isfinite(pull / stiffness)) break;
        value = std::clamp(value + pull / stiffness, limits.min, limits.max);
    }
    return value;
}

}  // namespace

bool responds(const ModelComparison& comparison, const Observation& base, const Observation& move) {
    const device::Precision precision = comparison.devices().precision;
    const std::vector<Pair> pairs = comparison.pairs(base.values, move.expected, base.expected);
    return std::any_of(pairs.begin(), pairs.end(),
                       [&](const Pair& pair) { return error_of(pair, precision) > 3 * least_tolerance(precision); });
}

std::vector<FaultyParameter> find_faulty_names(ModelComparison& comparison, const Observation& base,
                                               const std::vector<Observation>& moves) {
    const Likeness likeness(comparison, base);
    if (!likeness.is_clear()) return {};
    const auto is_right = [&](const Observation& seen) { return likeness.are_alike(seen.found, seen.expected); };
    const auto is_deaf = [&](const Observation& move) { return likeness.are_unchanged(move.found, base.found); };
    // A move that never reaches the device can mend only a fault that comes and goes.
    if (std::any_of(moves.begin(), moves.end(),
                    [&](auto& move) { return !is_seen_by_device(move.slot) && is_right(move); }))
        return {};

    const auto name_of = [&](const Observation& move) { return comparison.trial().composite.slots[move.slot].name; };
    const auto acts_as = [&](const Observation& move, double value, bool in_both = false) -> std::string {
        const auto is_reproduced = [&](const Observation& seen) {
            if (seen.slot == move.slot || !is_seen_by_device(seen.slot)) return true;
            const Reading imitation = reference_with(comparison, seen.values, move.slot, value);
            return !imitation.empty() && likeness.are_alike(seen.found, imitation, in_both);
        };
        if (!is_reproduced(base) || !std::all_of(moves.begin(), moves.end(), is_reproduced)) return {};
        if (is_deaf(move)) return fmt::format("it computes as if {} were always {:.6g}", name_of(move), value);
        const double given = base.values[move.slot];
        const int digits = std::abs(value - given) > 1e-4 * std::abs(given) ? 5 : 11;
        return fmt::format("it computes as if {} were {:.{}g}, not {:.11g}", name_of(move), value, digits, given);
    };
    // From the strongest evidence to the weakest.
    const std::array<std::function<std::string(const Observation&)>, 5> tests = {
        [&](const Observation& move) { return acts_as(move, 0, true); },
        [&](const Observation& move) { return acts_as(move, 0); },
        [&](const Observation& move) { return acts_as(move, nearest_value(comparison, likeness, base, move.slot)); },
        [&](const Observation& move) {
            return is_right(move)
                       ? fmt::format("it is wrong only while {} is {:.9g}", name_of(move), base.values[move.slot])
                       : "";
        },
        [&](const Observation& move) {
            const bool is_ignored = is_deaf(move) && !likeness.are_alike(move.expected, base.expected);
            return is_ignored ? "it does not respond to " + name_of(move) : "";
        }};
    for (const auto& test : tests) {
        std::vector<FaultyParameter> faulty_names;
        for (const Observation& move : moves) {
            std::string explanation = is_seen_by_device(move.slot) ? test(move) : "";
            if (!explanation.empty()) faulty_names.push_back({move.slot, std::move(explanation)});
        }
        // What holds of many parameters is a fault of none of them.
        if (!faulty_names.empty()) return faulty_names.size() <= 2 ? faulty_names : std::vector<FaultyParameter>{};
    }
    return {};
}

}  // namespace concord::verify
