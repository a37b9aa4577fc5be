// Which cases a run of the suite has.
#pragma once

#include "core/network/model/description.hpp"
#include "core/verify/cases/model_cases.hpp"

namespace concord::verify {

constexpr int default_sets = 5;
constexpr double default_timeout = 60;

struct Plan {
    std::string device = "cpu";
    /// Left out: each that the device has.
    std::optional<device::Precision> precision;
    /// Empty: all.
    std::vector<std::string> models;
    std::vector<std::string> parts;
    bool is_quick = false;
    /// Left out: `default_sets`, or 1 when quick.
    std::optional<int> sets;
    std::uint32_t seed = 1;
    /// Seconds that the device may take over one case.
    double timeout = default_timeout;
    /// 0: one for each core.
    int threads = 0;

    /// A study's datasets or network, which take the place of the suite, and the arguments that name that study.
    std::vector<StudyCurve> subjects;
    std::optional<network::Description> network;
    std::vector<std::string> study_arguments;

    bool is_of_study() const { return !subjects.empty() || network; }
    /// Only the whole suite and the quick one give a verdict.
    bool gives_verdict() const { return models.empty() && parts.empty() && !is_of_study() && sets != 0; }
};

/// In the order of the table.
std::vector<std::string> part_names();
/// A driver takes about a second for each kernel, so the quick suite has only these, unless others are named.
std::vector<std::string> quick_models();

/// Throws InputError for a model or a part that there is not, or when no case is left.
std::vector<Batch> batches_of(const Plan& plan);

}  // namespace concord::verify
