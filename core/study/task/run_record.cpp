#include "core/study/task/run_record.hpp"

#include <fmt/core.h>

#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

Json spot_check_json(const RunRecord& run) {
    if (!run.spot_check) return nullptr;
    return {{"agrees", !run.failed_spot_check()},
            {"compared", run.spot_check->compared},
            {"seconds", run.spot_check->seconds}};
}

}  // namespace

std::string divergence_warning(const device::DeviceInfo& device, device::Precision precision) {
    return fmt::format(
        "{} diverges from the CPU: it failed its last test in {} precision, so these results may be "
        "wrong. Repeat the work on another device, or test it again",
        device.id, to_string(precision));
}

std::string mismatch_warning(const device::DeviceInfo& device, const verify::SpotCheck& check) {
    return fmt::format("{} disagrees with the CPU: {}. Do not trust its results; repeat the work on the cpu device",
                       device.id, check.finding);
}

Json run_json(const RunRecord& run, Timing timing, const Json& particulars, std::vector<std::string> earlier_warnings) {
    Json json{{"format", results_format},
              {"version", CONCORD_VERSION},
              {"device", run.device.id},
              {"device_name", run.device.name},
              {"precision", to_string(run.precision)},
              {"verdict", to_string(run.verdict)},
              {"spot_check", spot_check_json(run)},
              {"seconds",
               {{"compile", run.compile_seconds},
                {"build", timing.build},
                {"compute", run.compute_seconds},
                {"check", run.check_seconds},
                {"total", timing.total}}}};
    json.update(particulars, true);
    earlier_warnings.insert(earlier_warnings.end(), run.warnings.begin(), run.warnings.end());
    json["warnings"] = earlier_warnings;
    return json;
}

}  // namespace concord::study
