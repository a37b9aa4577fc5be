// What the two drivers have in common: how they are loaded, the shape of a launch, and the wording of failures.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/errors.hpp"
#include "core/device/device.hpp"
#include "core/platform/shared_library.hpp"
#include "gpu/source_printer.hpp"

namespace concord::gpu {

/// Where neither the kernel nor the launch asks for another.
constexpr int usual_group_size = 128;

/// The work-groups of one kernel.
class GroupSizes {
public:
    /// `largest` is what the driver allows it. Throws ComputeError when its blocks need more.
    GroupSizes(const Source& source, std::size_t largest, int usual);
    /// `asked` is as in device::Grid.
    std::size_t choose(int asked) const;

private:
    std::size_t least_;
    std::size_t largest_;
    int usual_;
};

/// The programs that a device has built.
class BuiltPrograms {
public:
    using Build = std::function<std::shared_ptr<device::Program>(const Source&)>;
    /// Calls `build` for a source that it has not met. Throws ComputeError for a kernel that has more buffers, or more
    /// shared memory, than the device allows.
    std::shared_ptr<device::Program> find(const kernel::Kernel& kernel, const device::Shape& shape, Dialect dialect,
                                          const Build& build);

private:
    /// By hashes. The first saves the passes, which take longer than a small fit.
    std::map<std::string, std::shared_ptr<device::Program>> by_kernel_;
    std::map<std::string, std::shared_ptr<device::Program>> by_source_;
};

unsigned launch_items(std::size_t blocks, std::size_t block_size);
/// At least one, since drivers refuse an empty launch.
std::size_t launch_groups(unsigned items, std::size_t group_size);

OutOfMemory out_of_memory(std::string_view back_end, std::string_view doing);
ComputeError build_failure(std::string_view compiler, std::string_view log);

}  // namespace concord::gpu
