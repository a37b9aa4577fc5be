// What the suite last said of each device, and what its clock chose, kept among the user's settings.
#pragma once

#include <map>

#include "core/device/device.hpp"

namespace concord::verify {

struct Findings;
struct Plan;

enum class Verdict { Unchecked, Agrees, Diverges };

std::string to_string(Verdict verdict);

struct StoredVerdict {
    Verdict verdict = Verdict::Unchecked;
    /// Every case that failed is outside the quick suite, so passing that proves nothing.
    bool needs_whole_suite = false;
    /// Models that single precision cannot serve.
    std::vector<std::string> needs_double;
};

/// The candidate that was fastest, by the name of each tunable that has been timed.
using TimedSettings = std::map<std::string, int>;

/// A verdict holds for one device, driver, precision and version of Concord.
class Verdicts {
public:
    /// In `concord/verdicts` of the user's settings.
    static Verdicts of_user();
    /// With no folder, every device is unchecked.
    explicit Verdicts(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

    /// A file that is missing or damaged counts as unchecked.
    StoredVerdict find(const device::DeviceInfo& device, device::Precision precision) const;

    /// Stores what the findings prove, if anything. Throws ComputeError when it cannot.
    void store(const Plan& plan, const Findings& findings) const;

    /// A file that is missing or damaged has none, and a value that is no candidate is left out.
    TimedSettings find_settings(const device::DeviceInfo& device, device::Precision precision) const;
    /// Throws ComputeError when it cannot.
    void store_settings(const device::DeviceInfo& device, device::Precision precision,
                        const TimedSettings& settings) const;
    /// Gives a GPU those that are stored for it.
    void apply_settings(device::Device& device) const;
    bool has_folder() const { return !folder_.empty(); }

private:
    std::filesystem::path folder_;
};

/// The models of which single precision could not serve a quarter of the curves, or more.
std::vector<std::string> models_needing_double(const Findings& findings);

/// For findings without a failure. Throws Stopped, or ComputeError, if they do not show that the device agrees.
void require_complete(const Findings& findings);

}  // namespace concord::verify
