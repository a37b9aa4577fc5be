// What the two drivers have in common: how they are loaded, the shape of a launch, and the wording of failures.
#pragma once

#include <string>
#include <vector>

#include "core/base/errors.hpp"
#include "gpu/source_printer.hpp"

namespace concord::gpu {

/// Opened at run time, so that Concord starts without it, and never closed, since drivers keep threads of their own.
class SharedLibrary {
public:
    /// The first of `names` that loads.
    explicit SharedLibrary(const std::vector<std::string>& names);
    explicit operator bool() const { return handle_ != nullptr; }

    /// The one that loaded.
    const std::string& name() const { return name_; }

    /// Throws ComputeError when the library lacks it.
    void* symbol(const char* name) const;
    template <typename Function>
    void bind(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
    }

private:
    void* handle_ = nullptr;
    std::string name_;
};

/// The lanes of a block run the same loops, so a block is as wide as a GPU's unit of threads.
constexpr int gpu_block_size = 32;
/// Asked for where the device and the kernel allow it, unless the kernel works in groups.
constexpr std::size_t gpu_group_size = 128;

/// `largest` is what the driver allows this kernel. Throws ComputeError when its blocks need more.
std::size_t choose_group_size(const Source& source, std::size_t largest, std::size_t preferred);

unsigned launch_items(std::size_t blocks, std::size_t block_size);
/// At least one, since drivers refuse an empty launch.
std::size_t launch_groups(unsigned items, std::size_t group_size);

OutOfMemory out_of_memory(std::string_view back_end, std::string_view doing);
ComputeError build_failure(std::string_view compiler, std::string_view log);

}  // namespace concord::gpu
