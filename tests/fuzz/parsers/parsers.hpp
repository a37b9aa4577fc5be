// Each parser that Concord has of its own, as a function of any bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace concord::test {

/// Each throws InputError, or returns. Anything else is a fault.
const std::map<std::string, void (*)(std::string_view)>& parsers();

}  // namespace concord::test
