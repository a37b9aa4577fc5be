#include "core/device/joined_commands.hpp"

#include <algorithm>

namespace concord::device {
namespace {

std::size_t place_among(const std::vector<Buffer*>& buffers, const Buffer* buffer) {
    return std::ranges::find(buffers, buffer) - buffers.begin();
}

}  // namespace

std::vector<Buffer*> buffers_of(const Commands& commands) {
    std::vector<Buffer*> all;
    for (const Launch& launch : commands.launches) {
        for (Buffer* buffer : launch.buffers) {
            if (std::ranges::count(all, buffer) == 0) all.push_back(buffer);
        }
    }
    return all;
}

std::vector<std::intptr_t> pattern_of(const Commands& commands) {
    const std::vector<Buffer*> all = buffers_of(commands);
    std::vector<std::intptr_t> pattern;
    for (const Launch& launch : commands.launches) {
        pattern.push_back(reinterpret_cast<std::intptr_t>(launch.program.get()));
        for (const Buffer* buffer : launch.buffers) pattern.push_back(place_among(all, buffer));
    }
    for (const auto [launch, turn] : commands.orders) pattern.insert(pattern.end(), {-1, launch, turn});
    for (const Download& download : commands.downloads) pattern.push_back(place_among(all, download.buffer));
    return pattern;
}

void JoinedCommands::run(Device& device, std::span<const Step> steps, std::span<const Commands* const> parts) {
    const Commands& first = *parts[0];
    std::vector<std::vector<Buffer*>> own(parts.size());
    std::ranges::transform(parts, own.begin(), [](const Commands* part) { return buffers_of(*part); });
    const std::size_t count = own[0].size();
    while (buffers_.size() < count) buffers_.emplace_back(own[0][buffers_.size()]->type());
    while (tables_.size() < steps.size()) tables_.emplace_back(kernel::Type::Int32);

    // [part][buffer], and last the ends.
    std::vector starts(parts.size() + 1, std::vector<int>(count));
    for (std::size_t p = 0; p < parts.size(); ++p) {
        for (std::size_t b = 0; b < count; ++b) starts[p + 1][b] = starts[p][b] + static_cast<int>(own[p][b]->size());
    }

    Commands all{.orders = first.orders};
    std::vector<bool> is_written(count);
    for (std::size_t s = 0; s < steps.size(); ++s) {
        Launch& launch = all.launches.emplace_back(Launch{steps[s].program, 0, {}, first.launches[s].group_size});
        std::vector<std::size_t> places;
        for (const Buffer* buffer : first.launches[s].buffers) {
            const std::size_t place = place_among(own[0], buffer);
            if (steps[s].slots[places.size()].written) is_written[place] = true;
            places.push_back(place);
            launch.buffers.push_back(&buffers_[place]);
        }
        std::vector<int> table;
        for (std::size_t p = 0; p < parts.size(); ++p) {
            for (std::size_t block = 0; block < parts[p]->launches[s].blocks; ++block, ++launch.blocks) {
                table.push_back(static_cast<int>(block));
                for (const std::size_t place : places) table.push_back(starts[p][place]);
            }
        }
        tables_[s].assign(table);
        launch.buffers.push_back(&tables_[s]);
    }
    std::vector<std::byte> bytes;
    for (std::size_t b = 0; b < count; ++b) {
        bytes.clear();
        for (std::size_t p = 0; !is_written[b] && p < parts.size(); ++p) {
            const std::span<const std::byte> part = own[p][b]->on_host(false);
            bytes.insert(bytes.end(), part.begin(), part.end());
        }
        is_written[b] ? buffers_[b].resize_blank(starts.back()[b]) : buffers_[b].assign_bytes(bytes);
    }
    for (const Download& download : first.downloads) {
        Buffer& joined = buffers_[place_among(own[0], download.buffer)];
        all.downloads.push_back({&joined, joined.size()});
    }

    device.submit(all);
    for (std::size_t d = 0; d < all.downloads.size(); ++d) {
        auto next = all.downloads[d].buffer->on_host(false).begin();
        for (const Commands* part : parts) {
            const std::span<std::byte> target = part->downloads[d].buffer->on_host(true);
            next = std::ranges::copy_n(next, std::ssize(target), target.begin()).in;
        }
    }
}

}  // namespace concord::device
