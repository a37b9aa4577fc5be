#include "core/bench/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/io/text/json.hpp"

namespace concord::bench {
namespace {

constexpr int report_format = 1;

std::string describe_seconds(double seconds) {
    if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
    return seconds >= 0.9995e-3 ? fmt::format("{:.3g} ms", 1e3 * seconds) : fmt::format("{:.3g} us", 1e6 * seconds);
}

std::string describe_share(double share) {
    return share < 0.001 ? "< 0.1%" : fmt::format("{:.1f}%", 100 * share);
}

std::string describe_ratio(double ratio) {
    return fmt::format("{:.{}f}", ratio, ratio >= 10 ? 0 : (ratio >= 0.1 ? 2 : 3));
}

}  // namespace

std::string advice(const Report& report) {
    // Cards for computing have doubles at half the rate, and others at a sixteenth or less.
    constexpr double slow_doubles = 6;
    constexpr double clear_gain = 1.2;
    const std::string& id = report.device.id;
    if (std::ranges::count(report.precisions, verify::Verdict::Diverges, &Report::OfPrecision::verdict) > 0)
        return fmt::format("Do not use {}, whatever its speed: it gave wrong numbers when it was tested.", id);
    if (id == report.cpu.id) return "These are the times that any other device has to beat.";

    const double slowness = report.precisions.front().rates.operations / report.precisions.back().rates.operations;
    const device::Precision precision =
        (slowness > slow_doubles ? report.precisions.front() : report.precisions.back()).precision;
    std::vector<std::string> faster;
    for (const Timing& timing : report.timings) {
        if (timing.precision == precision && timing.speedup() >= clear_gain) faster.push_back(timing.work);
    }
    if (faster.empty()) return fmt::format("Stay on the cpu device: {} is not clearly faster at any kind of work.", id);
    const bool is_always = faster.size() * report.precisions.size() == report.timings.size();
    return fmt::format("Use {} for {}{}.", id, is_always ? "every kind of work" : join(faster, "; "),
                       slowness > slow_doubles
                           ? fmt::format(", in single precision, since its doubles are {:.0f} times as slow", slowness)
                           : "");
}

std::vector<std::vector<std::string>> table_of(const Report& report) {
    std::vector<std::vector<std::string>> rows{{"work", "for each", "precision", report.device.id, "cpu",
                                                "times as fast", "of copy rate", "of arithmetic rate"}};
    for (const Timing& timing : report.timings) {
        rows.push_back({timing.work, timing.unit, to_string(timing.precision), describe_seconds(timing.seconds),
                        describe_seconds(timing.cpu_seconds), describe_ratio(timing.speedup()),
                        describe_share(timing.copy_share), describe_share(timing.arithmetic_share)});
    }
    if (report.device.id != report.cpu.id) return rows;
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + 4, row.begin() + 6);
    return rows;
}

std::vector<std::string> describe_rates(const Report& report) {
    std::vector<std::string> lines(report.precisions.size());
    std::ranges::transform(report.precisions, lines.begin(), [](const Report::OfPrecision& one) {
        return fmt::format("In {} precision it copies {:.1f} GB/s and computes {:.1f} GFLOP/s.",
                           to_string(one.precision), one.rates.bytes / 1e9, one.rates.operations / 1e9);
    });
    return lines;
}

std::string report_json(const Report& report) {
    using io::Json;
    Json json{{"format", report_format},           {"version", CONCORD_VERSION},     {"device", report.device.id},
              {"device_name", report.device.name}, {"driver", report.device.driver}, {"cpu_name", report.cpu.name},
              {"threads", report.threads},         {"quick", report.is_quick}};
    for (const auto& [precision, rates, verdict, settings] : report.precisions) {
        json["precisions"][to_string(precision)] = {{"verdict", to_string(verdict)},
                                                    {"copy_bytes_per_second", rates.bytes},
                                                    {"operations_per_second", rates.operations},
                                                    {"settings", settings}};
    }
    for (const Timing& timing : report.timings) {
        json["timings"].push_back({{"work", timing.work},
                                   {"unit", timing.unit},
                                   {"precision", to_string(timing.precision)},
                                   {"seconds", timing.seconds},
                                   {"cpu_seconds", timing.cpu_seconds},
                                   {"speedup", timing.speedup()},
                                   {"copy_share", timing.copy_share},
                                   {"arithmetic_share", timing.arithmetic_share}});
    }
    json["advice"] = advice(report);
    json["warnings"] = report.warnings;
    return io::json_text(json);
}

}  // namespace concord::bench
