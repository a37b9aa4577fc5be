#include "gpu/opencl/pocl_cache.hpp"

#include <fmt/core.h>

#include "core/base/errors.hpp"
#include "core/platform/files.hpp"
#include "core/platform/system.hpp"

namespace concord::gpu {
namespace {

constexpr const char* pocl_variable = "POCL_CACHE_DIR";

/// Empty if PoCL can write where it would.
std::filesystem::path unwritable_cache() {
    const std::optional<std::string> chosen = environment_variable(pocl_variable);
    const std::filesystem::path own = user_folder(UserFolder::Cache, "kernels").parent_path();
    if (!chosen && own.empty()) return {};
    std::filesystem::path folder = chosen ? std::filesystem::path(*chosen) : own.parent_path() / "pocl";
    try {
        // Permissions do not tell all, so Concord's own folder beside PoCL's serves as a trial.
        std::filesystem::create_directories(chosen ? folder : own);
        require_writable(folder);
        return {};
    } catch (const std::runtime_error&) {
        return folder;
    }
}

}  // namespace

void provide_pocl_cache() {
    if (environment_variable(pocl_variable) || unwritable_cache().empty()) return;
    // It will hold code that is run, so nobody else may have made it.
    const std::filesystem::path folder = private_temporary_folder("concord-pocl");
    if (!folder.empty()) set_environment_variable(pocl_variable, folder.string());
}

void explain_unwritable_pocl_cache() {
    const std::filesystem::path folder = unwritable_cache();
    if (folder.empty()) return;
    throw ComputeError(
        fmt::format("no OpenCL device was found, and a driver may need a cache of kernels in {}, which cannot be "
                    "written; set {} to a folder that can",
                    folder.string(), environment_variable(pocl_variable) ? pocl_variable : "XDG_CACHE_HOME"));
}

}  // namespace concord::gpu
