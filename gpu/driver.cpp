#include "gpu/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "core/base/text.hpp"
#include "core/device/kernel_cache.hpp"

namespace concord::gpu {
namespace {

void require_room(const kernel::Kernel& kernel, const device::Shape& shape) {
    if (std::ssize(kernel.buffers) > shape.buffer_limit) {
        throw ComputeError(fmt::format(
            "a kernel needs {} arrays, and the device takes at most {}; use fewer in one formula, or the cpu device",
            kernel.buffers.size(), shape.buffer_limit));
    }
    int bytes = 0;
    for (const auto [type, size] : kernel.shared) bytes += size * kernel::bytes_of(type);
    if (bytes > shape.shared_bytes) {
        throw ComputeError(
            fmt::format("a kernel needs {} of shared memory, and the device offers {}; use the cpu device",
                        describe_bytes(bytes), describe_bytes(shape.shared_bytes)));
    }
}

}  // namespace

GroupSizes::GroupSizes(const Source& source, std::size_t largest, int usual)
    : least_(source.is_grouped || source.has_shuffles ? source.block_size : 1),
      largest_(source.is_grouped ? least_ : std::max<std::size_t>(largest, 1)),
      usual_(usual) {
    if (least_ > std::max<std::size_t>(largest, 1)) {
        throw ComputeError(fmt::format(
            "a kernel needs work-groups of {}, and the driver allows it {}; try the cpu device", least_, largest));
    }
}

std::size_t GroupSizes::choose(int asked) const {
    return std::clamp<std::size_t>(asked > 0 ? asked : usual_, least_, largest_) / least_ * least_;
}

std::shared_ptr<device::Program> BuiltPrograms::find(const kernel::Kernel& kernel, const device::Shape& shape,
                                                     Dialect dialect, const Build& build) {
    std::shared_ptr<device::Program>& known = by_kernel_[device::hash_of(kernel)];
    if (known) return known;
    require_room(kernel, shape);
    const Source source = print_source(kernel, dialect);
    std::shared_ptr<device::Program>& built =
        by_source_[device::content_hash(fmt::format("{} {}", source.block_size, source.text))];
    if (!built) built = build(source);
    return known = built;
}

unsigned launch_items(std::size_t blocks, std::size_t block_size) {
    assert(blocks * block_size <= std::numeric_limits<std::int32_t>::max());
    return static_cast<unsigned>(blocks * block_size);
}

std::size_t launch_groups(unsigned items, std::size_t group_size) {
    return std::max<std::size_t>((items + group_size - 1) / group_size, 1);
}

OutOfMemory out_of_memory(std::string_view back_end, std::string_view doing) {
    return OutOfMemory{
        fmt::format("the {} device ran out of memory while {}; close other programs that use it, give it less "
                    "work, or use the cpu device",
                    back_end, doing)};
}

ComputeError build_failure(std::string_view compiler, std::string_view log) {
    constexpr std::size_t log_limit = 1000;
    const std::string_view said = trim(log).substr(0, log_limit);
    return ComputeError{fmt::format("{} could not build a kernel; try the cpu device{}{}", compiler,
                                    said.empty() ? "" : ". It says: ", said)};
}

}  // namespace concord::gpu
