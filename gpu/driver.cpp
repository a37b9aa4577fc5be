#include "gpu/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "core/base/text.hpp"

namespace concord::gpu {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        name_ = name;
        handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle_ != nullptr) return;
    }
}

void* SharedLibrary::symbol(const char* name) const {
    void* found = dlsym(handle_, name);
    if (found == nullptr) throw ComputeError(fmt::format("{} lacks {}; install a newer version", name_, name));
    return found;
}

std::size_t choose_group_size(const Source& source, std::size_t largest, std::size_t preferred) {
    if (!source.is_grouped) return std::clamp<std::size_t>(largest, 1, preferred);
    if (std::cmp_less(largest, source.block_size)) {
        throw ComputeError(
            fmt::format("a kernel needs work-groups of {}, and the driver allows it {}; try the cpu device",
                        source.block_size, largest));
    }
    return source.block_size;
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
