#include "core/verify/verdicts.hpp"

#include <algorithm>
#include <map>

#include "core/device/kernel_cache.hpp"
#include "core/io/text/json.hpp"
#include "core/platform/files.hpp"
#include "core/verify/suite.hpp"

namespace concord::verify {
namespace {

using device::Precision;
using io::Json;

constexpr int format_version = 1;

/// Not the id, which changes when another driver is installed.
Json subject_of(const device::DeviceInfo& device, Precision precision) {
    return {{"version", CONCORD_VERSION}, {"platform", device.platform}, {"device", device.name},
            {"serial", device.serial},    {"driver", device.driver},     {"precision", to_string(precision)}};
}

/// A file each, so that programs that test different devices at once lose nothing.
std::string file_name(const Json& subject, const char* ending = ".json") {
    return device::content_hash(io::json_text(subject)) + ending;
}

constexpr const char* settings_ending = ".tuning.json";
constexpr const char* no_folder = "there is no folder for settings; set XDG_CONFIG_HOME or HOME";

}  // namespace

std::string to_string(Verdict verdict) {
    return verdict == Verdict::Agrees ? "agrees" : (verdict == Verdict::Diverges ? "diverges" : "unchecked");
}

Verdicts Verdicts::of_user() {
    return Verdicts(user_folder(UserFolder::Config, "verdicts"));
}

StoredVerdict Verdicts::find(const device::DeviceInfo& device, Precision precision) const {
    if (folder_.empty()) return {};
    try {
        const Json json = io::parse_json(read_file(folder_ / file_name(subject_of(device, precision)), 1));
        for (const Verdict verdict : {Verdict::Agrees, Verdict::Diverges}) {
            if (json.at("format") != format_version || json.at("verdict") != to_string(verdict)) continue;
            return {verdict, json.at("needs_whole_suite"), json.at("needs_double").get<std::vector<std::string>>()};
        }
    } catch (const std::exception&) {
        // Missing, unreadable, or not what this version wrote.
    }
    return {};
}

void Verdicts::store(const Plan& plan, const Findings& findings) const {
    if (!plan.gives_verdict()) return;
    for (const Precision precision : findings.precisions) {
        const StoredVerdict earlier = find(findings.device, precision);
        bool has_failed = false;
        bool quick_has_failed = false;
        for (const Row& row : findings.rows) {
            if (row.precision != precision || row.status != Status::Fail) continue;
            has_failed = true;
            quick_has_failed = quick_has_failed || row.is_quick;
        }
        // A failure is proof even from a suite that was cut short. A pass is not.
        if (!has_failed && (!findings.is_complete() || (plan.is_quick && earlier.needs_whole_suite))) continue;

        std::vector<std::string> needs_double;
        if (precision == Precision::Single) needs_double = models_needing_double(findings);
        for (const std::string& model : earlier.needs_double) {
            if (plan.is_quick && std::count(needs_double.begin(), needs_double.end(), model) == 0)
                needs_double.push_back(model);
        }
        const Json subject = subject_of(findings.device, precision);
        if (folder_.empty()) throw ComputeError(no_folder);
        write_file(folder_ / file_name(subject),
                   io::json_text({{"format", format_version},
                                  {"of", subject},
                                  {"verdict", to_string(has_failed ? Verdict::Diverges : Verdict::Agrees)},
                                  {"needs_whole_suite",
                                   (has_failed && !quick_has_failed) || (plan.is_quick && earlier.needs_whole_suite)},
                                  {"needs_double", needs_double}}));
    }
}

TimedSettings Verdicts::find_settings(const device::DeviceInfo& device, Precision precision) const {
    TimedSettings found;
    if (folder_.empty()) return found;
    try {
        const Json json =
            io::parse_json(read_file(folder_ / file_name(subject_of(device, precision), settings_ending), 1));
        for (const device::Tunable& tunable : device::tunables) {
            const int value = json.at("settings").value(std::string(tunable.name), -1);
            if (json.at("format") == format_version && std::ranges::count(tunable.candidates, value) > 0)
                found.emplace(tunable.name, value);
        }
    } catch (const std::exception&) {
        // As for a verdict.
    }
    return found;
}

void Verdicts::store_settings(const device::DeviceInfo& device, Precision precision,
                              const TimedSettings& settings) const {
    if (folder_.empty()) throw ComputeError(no_folder);
    const Json subject = subject_of(device, precision);
    write_file(folder_ / file_name(subject, settings_ending),
               io::json_text({{"format", format_version}, {"of", subject}, {"settings", settings}}));
}

void Verdicts::apply_settings(device::Device& device) const {
    if (!device.shape().is_gpu()) return;
    for (const Precision precision : device.info().precisions()) {
        const TimedSettings timed = find_settings(device.info(), precision);
        for (const device::Tunable& tunable : device::tunables) {
            const auto found = timed.find(std::string(tunable.name));
            if (found != timed.end()) device.settings(precision).*tunable.member = found->second;
        }
    }
}

std::vector<std::string> models_needing_double(const Findings& findings) {
    std::map<std::string, int> balance;
    for (const Row& row : findings.rows) {
        if (row.precision == Precision::Single && !row.model.empty()) balance[row.model] += row.needs_double ? 3 : -1;
    }
    std::vector<std::string> models;
    for (const auto& [model, count] : balance) {
        if (count >= 0) models.push_back(model);
    }
    return models;
}

void require_complete(const Findings& findings) {
    if (findings.was_stopped) throw Stopped();
    if (findings.lacked_memory)
        throw ComputeError(
            "the device ran out of memory in some cases; close other programs that use it, and test again");
    if (findings.count(Status::Pass) == 0 && models_needing_double(findings).empty())
        throw ComputeError("nothing could be compared: " + findings.rows.at(0).note);
}

}  // namespace concord::verify
