// The commands of concord-cli. Each returns its exit status, or throws.
#pragma once

#include <string>
#include <vector>

namespace concord::app {

struct StudyOptions {
    std::string study;
    std::string out;
    std::string device = "cpu";
    /// Empty: double where the device has it.
    std::string precision;
    /// 0: one for each core.
    int threads = 0;
    std::vector<std::string> overrides;
};

int devices_command(bool as_json);
int models_command(const std::string& name, bool as_json);
int run_command(const StudyOptions& options);
int fit_command(const StudyOptions& options, const std::string& method);
int convert_command(const std::string& input, const std::string& output, std::size_t entry);

}  // namespace concord::app
