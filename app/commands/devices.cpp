#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "app/devices/all_devices.hpp"
#include "core/base/text.hpp"
#include "core/io/json.hpp"
#include "core/verify/verdicts.hpp"

namespace concord::app {

int devices_command(bool as_json) {
    using io::Json;
    const device::DeviceCatalogue::Listing listing = all_devices().list();
    Json json = {{"devices", Json::array()}, {"missing", Json::array()}};
    std::vector<std::vector<std::string>> rows{{"id", "name", "precisions", "verdict", "driver"}};
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (const device::DeviceInfo& info : listing.devices) {
        std::vector<std::string> precisions;
        Json each = Json::object();
        for (const device::Precision precision : info.precisions()) {
            precisions.push_back(to_string(precision));
            each[precisions.back()] = to_string(verdicts.find(info, precision).verdict);
        }
        const std::string single = each.front();
        const std::string best = each.back();
        json["devices"].push_back({{"id", info.id},
                                   {"name", info.name},
                                   {"driver", info.driver},
                                   {"platform", info.platform},
                                   {"memory_bytes", info.memory_bytes > 0 ? Json(info.memory_bytes) : Json()},
                                   {"precisions", precisions},
                                   {"verdict", single == to_string(verify::Verdict::Diverges) ? single : best},
                                   {"verdicts", each}});
        rows.push_back({info.id, info.name, join(precisions, ", "), single == best ? best : join({single, best}, ", "),
                        info.driver});
    }
    for (const auto& missing : listing.missing)
        json["missing"].push_back({{"back_end", missing.back_end}, {"reason", missing.reason}});
    if (as_json) {
        fmt::print("{}", io::json_text(json));
        return 0;
    }
    print_table(rows);
    for (const auto& missing : listing.missing) fmt::print("\n{}: {}\n", missing.back_end, missing.reason);
    return 0;
}

}  // namespace concord::app
