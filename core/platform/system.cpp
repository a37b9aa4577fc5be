#include "core/platform/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/base/text.hpp"

namespace concord {

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void set_environment_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

std::string system_name() {
    utsname system{};
    uname(&system);
    std::string kernel = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
    std::ifstream release("/etc/os-release");
    constexpr std::string_view key = "PRETTY_NAME=";
    for (std::string line; std::getline(release, line);) {
        if (line.starts_with(key)) return replace_all(line.substr(key.size()), "\"", "") + ", " + kernel;
    }
    return kernel;
}

std::string nvidia_driver_release() {
    std::ifstream banner("/proc/driver/nvidia/version");
    for (std::string word; banner >> word;) {
        if (is_digit(word[0]) && word.find('.') != std::string::npos) return word;
    }
    return {};
}

bool is_error_output_a_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

void silence_error_output() {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

std::filesystem::path module_file() {
    Dl_info about{};
    link_map* module = nullptr;
    dladdr1(reinterpret_cast<void*>(&module_file), &about, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
    std::error_code unknown;
    // The loader has no name for the program itself.
    if (module == nullptr || module->l_name[0] == '\0') return std::filesystem::read_symlink("/proc/self/exe", unknown);
    return std::filesystem::weakly_canonical(module->l_name, unknown);
}

std::filesystem::path private_temporary_folder(const std::string& stem) {
    std::error_code unknown;
    std::filesystem::path folder =
        std::filesystem::temp_directory_path(unknown) / fmt::format("{}-{}", stem, geteuid());
    if (unknown) return {};
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    if (lstat(folder.c_str(), &status) == 0 && status.st_mode == (S_IFDIR | S_IRWXU) && status.st_uid == geteuid())
        return folder;
    return {};
}

}  // namespace concord
