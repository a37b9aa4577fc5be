#include "ui/window/examples.hpp"

#include <QStandardPaths>

#include "core/base/errors.hpp"
#include "core/base/files.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace fs = std::filesystem;

std::vector<Example> examples() {
    std::vector<Example> found;
    std::vector<Example> networks;
    for (const Resource& resource : resources()) {
        if (!resource.path.starts_with("examples/") || !resource.path.ends_with(".toml")) continue;
        const bool is_network = resource.text.find("kind = \"network\"") != std::string_view::npos;
        (is_network ? networks : found)
            .push_back({from_path(fs::path(resource.path).stem()),
                        from_core(trim(resource.text.substr(1, resource.text.find('\n'))))});
    }
    found.insert(found.end(), networks.begin(), networks.end());
    return found;
}

fs::path unpack_example(const QString& name) {
    std::vector<std::string> known;
    for (const Example& example : examples()) known.push_back(example.name.toStdString());
    if (std::find(known.begin(), known.end(), name.toStdString()) == known.end())
        throw InputError(unknown_name("example", name.toStdString(), known));

    // A folder for each version, so that a later one never changes the data under a saved study.
    const fs::path folder =
        to_path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "concord" / CONCORD_VERSION;
    for (const Resource& resource : resources()) {
        if (resource.path.starts_with("examples/") && !fs::exists(folder / resource.path))
            write_file(folder / resource.path, resource.text);
    }
    return folder / "examples" / (name.toStdString() + ".toml");
}

}  // namespace concord::ui
