// The example studies that are built into the programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace concord::study {

struct Example {
    std::string name;
    /// The comment on the study's first line.
    std::string title;
};
/// Those of scattering come first.
std::vector<Example> examples();

/// Writes each as NAME.toml, with its data. A file that is there already stays as it is.
void unpack_examples(const std::filesystem::path& folder);

/// Unpacks them in the user's data folder, so that a saved study can name their data, and gives one's path.
std::filesystem::path example_file(const std::string& name);

}  // namespace concord::study
