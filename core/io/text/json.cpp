#include "core/io/text/json.hpp"

#include <cmath>

namespace concord::io {

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json parse_json(std::string_view text) {
    return Json::parse(text, [](int depth, auto /*event*/, Json& /*value*/) { return depth < 16; });
}

std::uint64_t natural_number(const Json& json) {
    return json.get_ref<const Json::number_unsigned_t&>();
}

Json exact_json(double number) {
    return std::isinf(number) ? Json(number > 0 ? "inf" : "-inf") : Json(number);
}

double exact_number(const Json& json) {
    if (json.is_string()) return json == "inf" ? HUGE_VAL : -HUGE_VAL;
    return json.is_null() ? NAN : json.get<double>();
}

}  // namespace concord::io
