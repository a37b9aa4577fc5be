// Text formats that instruments write, each of a fixed layout. docs/data-files.md describes them.
#pragma once

#include "core/io/measurements/measurement.hpp"

namespace concord::io {

Measurement read_anton_paar(std::string_view text, const std::string& file);
Measurement read_nist_image(std::string_view text, const std::string& file);
Measurement read_isis_image(std::string_view text, const std::string& file);
Measurement read_sesans(std::string_view text, const std::string& file);

}  // namespace concord::io
