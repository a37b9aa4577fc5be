// Reads a study whose kind the test knows.
#pragma once

#include "core/study/fit/fit.hpp"
#include "core/study/network/network_study.hpp"
#include "core/study/runtime/kinds.hpp"
#include "core/study/scattering/curve_task.hpp"

namespace concord::test {

inline study::ScatteringStudy load_curves(const std::filesystem::path& file,
                                          const std::vector<std::string>& overrides = {}) {
    return dynamic_cast<const study::ScatteringStudy&>(*study::load_study(file, overrides));
}

inline study::NetworkStudy load_network(const std::filesystem::path& file,
                                        const std::vector<std::string>& overrides = {}) {
    return dynamic_cast<const study::NetworkStudy&>(*study::load_study(file, overrides));
}

inline study::ScatteringStudy parse_curves(const std::string& text, const std::filesystem::path& file,
                                           const std::vector<std::string>& overrides = {}) {
    return dynamic_cast<const study::ScatteringStudy&>(*study::read_study({text, file, overrides}));
}

inline study::NetworkStudy parse_network(const std::string& text, const std::filesystem::path& file,
                                         const std::vector<std::string>& overrides = {}) {
    return dynamic_cast<const study::NetworkStudy&>(*study::read_study({text, file, overrides}));
}

}  // namespace concord::test
