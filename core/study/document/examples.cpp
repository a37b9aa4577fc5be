#include "core/study/document/examples.hpp"

#include <algorithm>

#include "core/base/errors.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/platform/files.hpp"

namespace concord::study {
namespace {

constexpr std::string_view examples_folder = "examples/";

}  // namespace

std::vector<Example> examples() {
    std::vector<Example> found;
    for (const std::string_view kind : {R"(kind = "scattering")", R"(kind = "network")"}) {
        for (const auto& [path, text] : resources()) {
            if (path.starts_with(examples_folder) && path.ends_with(".toml") &&
                text.find(kind) != std::string_view::npos)
                found.push_back(
                    {std::filesystem::path(path).stem(), std::string(trim(text.substr(1, text.find('\n'))))});
        }
    }
    return found;
}

void unpack_examples(const std::filesystem::path& folder) {
    FileBatch batch;
    for (const auto& [path, text] : resources()) {
        if (!path.starts_with(examples_folder)) continue;
        std::error_code unknown;
        const std::filesystem::path file = folder / path.substr(examples_folder.size());
        if (!std::filesystem::exists(file, unknown)) batch.add(file, text);
    }
    batch.commit();
}

std::filesystem::path example_file(const std::string& name) {
    std::vector<std::string> known;
    for (const Example& example : examples()) known.push_back(example.name);
    if (std::ranges::count(known, name) == 0) throw InputError(unknown_name("example", name, known));
    // A folder for each version, so that a later one never changes the data under a saved study.
    const std::filesystem::path folder = user_folder(UserFolder::Data, CONCORD_VERSION);
    if (folder.empty()) throw ComputeError("there is no folder for the examples; set HOME or XDG_DATA_HOME");
    unpack_examples(folder / "examples");
    return folder / "examples" / (name + ".toml");
}

}  // namespace concord::study
