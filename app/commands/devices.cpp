#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"
#include "core/base/text.hpp"
#include "core/study/runtime/device_list.hpp"

namespace concord::app {

int devices_command(bool as_json) {
    const io::Json list = study::device_list(all_devices());
    if (as_json) {
        fmt::print("{}", io::json_text(list));
        return 0;
    }
    std::vector<std::vector<std::string>> rows{{"id", "name", "precisions", "verdict", "driver"}};
    for (const io::Json& device : list["devices"]) {
        const std::string single = device["verdicts"].front();
        const std::string best = device["verdicts"].back();
        rows.push_back({device["id"], device["name"], join(device["precisions"].get<std::vector<std::string>>(), ", "),
                        single == best ? best : join({single, best}, ", "), device["driver"]});
    }
    print_table(rows);
    for (const io::Json& missing : list["missing"])
        fmt::print("\n{}: {}\n", missing["back_end"].get<std::string>(), missing["reason"].get<std::string>());
    return 0;
}

}  // namespace concord::app
