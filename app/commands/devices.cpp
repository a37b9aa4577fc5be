#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"
#include "core/base/text.hpp"

namespace concord::app {

int devices_command(bool as_json) {
    using Json = nlohmann::ordered_json;
    const device::DeviceCatalogue::Listing listing = all_devices().list();
    Json json = {{"devices", Json::array()}, {"missing", Json::array()}};
    std::vector<std::vector<std::string>> rows{{"id", "name", "precisions", "verdict", "driver"}};
    for (const device::DeviceInfo& info : listing.devices) {
        std::vector<std::string> precisions{"single"};
        if (info.has_double) precisions.emplace_back("double");
        json["devices"].push_back({{"id", info.id},
                                   {"name", info.name},
                                   {"driver", info.driver},
                                   {"precisions", precisions},
                                   {"verdict", "unchecked"}});
        rows.push_back({info.id, info.name, join(precisions, ", "), "unchecked", info.driver});
    }
    for (const auto& missing : listing.missing)
        json["missing"].push_back({{"back_end", missing.back_end}, {"reason", missing.reason}});
    if (as_json) {
        fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
        return 0;
    }
    print_table(rows);
    for (const auto& missing : listing.missing) fmt::print("\n{}: {}\n", missing.back_end, missing.reason);
    return 0;
}

}  // namespace concord::app
