#include "gpu/opencl/pocl_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "core/base/errors.hpp"
#include "core/base/files.hpp"

namespace concord::gpu {
namespace {

constexpr const char* pocl_variable = "POCL_CACHE_DIR";

/// Empty if PoCL can write where it would.
std::filesystem::path unwritable_cache() {
    const char* chosen = std::getenv(pocl_variable);
    const std::filesystem::path own = user_folder(UserFolder::Cache, "kernels").parent_path();
    if (chosen == nullptr && own.empty()) return {};
    std::filesystem::path folder = chosen != nullptr ? chosen : own.parent_path() / "pocl";
    try {
        // Permissions do not tell all, so Concord's own folder beside PoCL's serves as a trial.
        std::filesystem::create_directories(chosen != nullptr ? folder : own);
        require_writable(folder);
        return {};
    } catch (const std::runtime_error&) {
        return folder;
    }
}

}  // namespace

void provide_pocl_cache() {
    if (std::getenv(pocl_variable) != nullptr || unwritable_cache().empty()) return;
    std::error_code unknown;
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path(unknown) / fmt::format("concord-pocl-{}", geteuid());
    if (unknown) return;
    mkdir(folder.c_str(), S_IRWXU);
    // It will hold code that is run, so nobody else may have made it.
    struct stat status {};
    if (lstat(folder.c_str(), &status) == 0 && status.st_mode == (S_IFDIR | S_IRWXU) && status.st_uid == geteuid())
        setenv(pocl_variable, folder.c_str(), 1);
}

void explain_unwritable_pocl_cache() {
    const std::filesystem::path folder = unwritable_cache();
    if (folder.empty()) return;
    throw ComputeError(
        fmt::format("no OpenCL device was found, and a driver may need a cache of kernels in {}, which cannot be "
                    "written; set {} to a folder that can",
                    folder.string(), std::getenv(pocl_variable) != nullptr ? pocl_variable : "XDG_CACHE_HOME"));
}

}  // namespace concord::gpu
