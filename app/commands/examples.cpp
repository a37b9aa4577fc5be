#include "core/study/document/examples.hpp"

#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/study/document/schema.hpp"

namespace concord::app {

int keys_command() {
    fmt::print("{}", study::schema_manual());
    return 0;
}

int examples_command(const std::string& folder) {
    if (!folder.empty()) study::unpack_examples(folder);
    std::vector<std::vector<std::string>> rows;
    for (const study::Example& example : study::examples())
        rows.push_back(
            {folder.empty() ? example.name : (std::filesystem::path(folder) / (example.name + ".toml")).string(),
             example.title});
    print_table(rows);
    if (folder.empty()) fmt::print("\nTo get them with their data, name a folder: concord-cli examples DIR\n");
    return 0;
}

}  // namespace concord::app
