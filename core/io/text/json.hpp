// JSON as Concord writes and reads it. The library's header is heavy, so only sources include this.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace concord::io {

using Json = nlohmann::ordered_json;

std::string json_text(const Json& json);
/// Throws Json::exception. What lies deeper than any of Concord's files goes is dropped.
Json parse_json(std::string_view text);

/// Throws Json::exception for any other number, which the library would convert whatever its size.
std::uint64_t natural_number(const Json& json);

/// JSON has no infinity, and to a fit it means something else than NaN.
Json exact_json(double number);
double exact_number(const Json& json);

}  // namespace concord::io
