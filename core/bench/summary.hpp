// A benchmark's report in words, in a table and as JSON.
#pragma once

#include "core/bench/bench.hpp"

namespace concord::bench {

/// One sentence on what to use the device for, and in which precision.
std::string advice(const Report& report);

/// The headings, and then a row for each timing.
std::vector<std::vector<std::string>> table_of(const Report& report);
/// A sentence for each precision.
std::vector<std::string> describe_rates(const Report& report);

std::string report_json(const Report& report);

}  // namespace concord::bench
