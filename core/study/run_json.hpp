// The text of run.json. It is apart from run_record.hpp because the JSON library's header is heavy.
#pragma once

#include <nlohmann/json.hpp>

#include "core/study/run_record.hpp"

namespace concord::study {

using Json = nlohmann::ordered_json;

constexpr int results_format = 1;

std::string to_text(const Json& json);
/// Throws Json::exception. What lies deeper than any of Concord's files goes is dropped.
Json parse_json(std::string_view text);

/// JSON has no infinity, and to a fit it means something else than NaN.
Json exact_json(double number);
double exact_number(const Json& json);

/// `particulars` are the fields that only this kind of work has. `earlier_warnings` come before the run's own.
std::string run_json(const RunRecord& run, Timing timing, const Json& particulars,
                     std::vector<std::string> earlier_warnings);

}  // namespace concord::study
