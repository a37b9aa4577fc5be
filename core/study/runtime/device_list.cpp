#include "core/study/runtime/device_list.hpp"

#include "core/verify/verdicts.hpp"

namespace concord::study {

io::Json device_list(const device::DeviceCatalogue& catalogue) {
    using io::Json;
    const device::DeviceCatalogue::Listing listing = catalogue.list();
    Json json = {{"devices", Json::array()}, {"missing", Json::array()}};
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (const device::DeviceInfo& info : listing.devices) {
        std::vector<std::string> precisions;
        Json each = Json::object();
        for (const device::Precision precision : info.precisions()) {
            precisions.push_back(to_string(precision));
            each[precisions.back()] = to_string(verdicts.find(info, precision).verdict);
        }
        const bool single_diverges = each.front() == to_string(verify::Verdict::Diverges);
        json["devices"].push_back({{"id", info.id},
                                   {"name", info.name},
                                   {"driver", info.driver},
                                   {"platform", info.platform},
                                   {"memory_bytes", info.memory_bytes > 0 ? Json(info.memory_bytes) : Json()},
                                   {"precisions", precisions},
                                   {"verdict", single_diverges ? each.front() : each.back()},
                                   {"verdicts", each}});
    }
    for (const auto& missing : listing.missing)
        json["missing"].push_back({{"back_end", missing.back_end}, {"reason", missing.reason}});
    return json;
}

}  // namespace concord::study
