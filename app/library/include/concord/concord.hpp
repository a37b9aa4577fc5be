// Concord's library: runs and fits a study, as concord-cli does. It needs C++17.
//
// A program written against this header builds with every later release. Structures may gain members at their ends, so
// build it again for each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#define CONCORD_API __attribute__((visibility("default")))

// C++17 programs cannot join the two.
namespace concord {  // NOLINT(modernize-concat-nested-namespaces)
inline namespace v1 {

struct Options {
    /// "cpu", "reference", "opencl:N" or "cuda:N".
    std::string device = "cpu";
    /// "single" or "double". Empty: double where the device has it.
    std::string precision;
    /// 0: one for each core.
    int threads = 0;
    /// Changes to the study, each as after --set: "datasets.a.parameters.radius=40".
    std::vector<std::string> overrides;
    /// A folder for concord-cli's result files. Empty: none are written.
    std::filesystem::path out;
    /// Of a fit: "lm", "de" or "mcmc", and the seed of the last two.
    std::string method = "lm";
    std::uint64_t seed = 1;
};

struct Values {
    std::vector<std::int64_t> shape;
    /// The last index varies fastest.
    std::vector<double> numbers;
};

struct Estimate {
    double value = 0;
    /// One standard deviation. Infinite where the data do not determine the value.
    double error = 0;
    /// Why it should not be quoted as it stands, or empty.
    std::string doubt;
};

struct Outcome {
    /// Of a dataset: "NAME.I" at "NAME.q", with "NAME.qx" and "NAME.qy" in 2-D; for SESANS, "NAME.P" at "NAME.z".
    /// Of a network's run, in SI units: "MONITOR.VARIABLE" as (indices, times); "MONITOR" for a rate, or for spikes as
    /// rows of a time and an index; "MONITOR.t"; "LAYER.A"; and "CONNECTION.weights". A dataset with a file also
    /// has "NAME.data", and "NAME.error" if the file has errors.
    std::map<std::string, Values> arrays;
    /// Of a fit, by "DATASET.PARAMETER" or "constants.NAME".
    std::map<std::string, Estimate> parameters;
    /// Over the datasets that have data, or what a network's fit minimised.
    double chi2 = 0;
    /// False only for a fit that did not.
    bool converged = true;
    /// "agrees", "unchecked" or "diverges". Numbers from a device that diverges may be wrong.
    std::string verdict;
    std::vector<std::string> warnings;
};

class CONCORD_API Error : public std::runtime_error {
public:
    Error(const std::string& message, bool is_of_input) : std::runtime_error(message), is_of_input_(is_of_input) {}
    /// The study, a file of it or an option is at fault. Else computing or writing failed.
    bool is_of_input() const { return is_of_input_; }

private:
    bool is_of_input_;
};

/// These throw Error. Several threads may call them at once.
CONCORD_API Outcome run_study(const std::filesystem::path& study, const Options& options = {});
CONCORD_API Outcome fit_study(const std::filesystem::path& study, const Options& options = {});

/// Such as "1.0.0".
CONCORD_API std::string version();

}  // namespace v1
}  // namespace concord
