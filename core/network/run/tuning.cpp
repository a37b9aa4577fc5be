#include "core/network/run/tuning.hpp"

#include <algorithm>

#include "core/network/wiring/random.hpp"

namespace concord::network {

Tuning Tuning::of(device::Device& device, device::Precision precision) {
    const int lanes = device.block_size(precision);
    if (device.resident_items() == 1 && !device.info().is_external) {
        // A block is two registers. Processors with 512 bits in one have 32 of them, and others may have 16.
        const int vector_lanes = std::max(lanes / 2, 1);
        return {.lanes = std::min({lanes, device.group_size(), draws_in_tile}),
                .threads = device.workers().count(),
                .vector_lanes = vector_lanes,
                .sum_registers = vector_lanes * kernel::bits_of(real_type(precision)) >= 512 ? 24 : 12};
    }
    const auto blocks = static_cast<int>(std::clamp<std::size_t>(device.resident_items() / lanes / 4, 4, 512));
    int side = 8;
    while (side * side > device.group_size()) side /= 2;
    return {.is_processor = false, .lanes = lanes, .record_bytes = 1 << 25, .spike_blocks = blocks, .group_side = side};
}

int Tuning::parts_for(double work) const {
    return is_processor ? static_cast<int>(std::clamp<double>(work / least_work, 1, threads)) : 1;
}

Share Tuning::split(int size, int parts) {
    const int tiles = std::max((size + tile_size - 1) / tile_size, 1);
    const int each = (tiles + parts - 1) / parts;
    return {(tiles + each - 1) / each, each * tile_size};
}

}  // namespace concord::network
