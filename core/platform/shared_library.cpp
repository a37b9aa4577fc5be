#include "core/platform/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/base/errors.hpp"

namespace concord {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names, bool is_global) {
    for (const std::string& name : names) {
        name_ = name;
        handle_ = dlopen(name.c_str(), RTLD_NOW | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
        if (handle_ != nullptr) return;
        failure_ = dlerror();
    }
}

void* SharedLibrary::symbol(const char* name) const {
    void* found = dlsym(handle_, name);
    if (found == nullptr) throw ComputeError(fmt::format("{} lacks {}; install a newer version", name_, name));
    return found;
}

}  // namespace concord
