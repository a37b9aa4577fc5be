#include "gpu/cuda/nvrtc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "core/platform/system.hpp"
#include "gpu/driver.hpp"

namespace concord::gpu {
namespace {

constexpr int oldest_major = 11;
/// Room for versions to come, which only cost a failed look-up.
constexpr int newest_major = 16;

std::vector<std::string> library_names(int driver_major) {
    std::vector<std::string> names;
    const auto add_folder = [&](const std::string& folder) {
        for (int major = std::min(driver_major, newest_major); major >= oldest_major; --major)
            names.push_back(fmt::format("{}libnvrtc.so.{}{}", folder, major, major == 11 ? ".2" : ""));
    };
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        const std::string root = environment_variable(variable).value_or("");
        if (!root.starts_with('/')) continue;
        for (const char* folder : {"lib64", "lib"}) add_folder(fmt::format("{}/{}/", root, folder));
    }
    add_folder("");
    add_folder("/usr/local/cuda/lib64/");
    // Where NVIDIA's packages put each toolkit of several.
    for (int major = std::min(driver_major, newest_major); major >= oldest_major; --major)
        add_folder(fmt::format("/usr/local/cuda-{}/lib64/", major));
    return names;
}

}  // namespace

struct Nvrtc::Api {
    using Program = void*;
    /// A text that a program holds, by the two calls that read it.
    struct Output {
        int (*size)(Program, std::size_t*);
        int (*copy)(Program, char*);

        std::string read(Program program) const {
            std::size_t bytes = 0;
            if (size(program, &bytes) != 0) return {};
            std::string text(bytes, '\0');
            return copy(program, text.data()) == 0 ? text : "";
        }
    };

    int (*version)(int* major, int* minor);
    int (*architecture_count)(int* count);
    int (*architectures)(int* numbers);
    int (*create)(Program*, const char* source, const char* name, int headers, const char* const*, const char* const*);
    int (*destroy)(Program*);
    int (*compile)(Program, int count, const char* const* options);
    Output log, machine_code, ptx;
};

Nvrtc::Nvrtc(int driver_major, int card_architecture) : Nvrtc(choose(driver_major, card_architecture)) {}

Nvrtc Nvrtc::choose(int driver_major, int card_architecture) {
    std::optional<Nvrtc> first;
    for (const std::string& name : library_names(driver_major)) {
        const SharedLibrary library({name});
        if (!library) continue;
        Nvrtc found(library);
        if (found.architectures().front() <= card_architecture) return found;
        if (!first) first = std::move(found);
    }
    if (first) return *first;
    throw ComputeError(fmt::format(
        "there is no NVRTC (libnvrtc.so) {}; install the CUDA Toolkit, or set CUDA_HOME to its folder",
        driver_major < newest_major ? fmt::format("of CUDA 11.2 to {}, which this driver runs", driver_major)
                                    : "of CUDA 11.2 or newer"));
}

Nvrtc::Nvrtc(const SharedLibrary& library) : api_(std::make_shared<Api>()) {
    library.bind("nvrtcVersion", api_->version);
    library.bind("nvrtcGetNumSupportedArchs", api_->architecture_count);
    library.bind("nvrtcGetSupportedArchs", api_->architectures);
    library.bind("nvrtcCreateProgram", api_->create);
    library.bind("nvrtcDestroyProgram", api_->destroy);
    library.bind("nvrtcCompileProgram", api_->compile);
    library.bind("nvrtcGetProgramLogSize", api_->log.size);
    library.bind("nvrtcGetProgramLog", api_->log.copy);
    library.bind("nvrtcGetCUBINSize", api_->machine_code.size);
    library.bind("nvrtcGetCUBIN", api_->machine_code.copy);
    library.bind("nvrtcGetPTXSize", api_->ptx.size);
    library.bind("nvrtcGetPTX", api_->ptx.copy);

    int major = 0;
    int minor = 0;
    int count = 0;
    if (api_->version(&major, &minor) != 0 || api_->architecture_count(&count) != 0 || count < 1)
        throw ComputeError("NVRTC does not say what it compiles for; install the CUDA Toolkit again");
    version_ = fmt::format("{}.{}", major, minor);
    // NVRTC asks for its second half by name alone, which finds nothing in a folder that is off the library path.
    if (const std::size_t slash = library.name().rfind('/'); slash != std::string::npos)
        const SharedLibrary builtins({library.name().substr(0, slash) + "/libnvrtc-builtins.so." + version_});
    architectures_.resize(count);
    api_->architectures(architectures_.data());
    std::sort(architectures_.begin(), architectures_.end());
}

CudaTarget Nvrtc::target_for(int card_architecture) const {
    const auto above = std::upper_bound(architectures_.begin(), architectures_.end(), card_architecture);
    if (above == architectures_.begin()) {
        throw ComputeError(
            fmt::format("this card (sm_{}) is older than any that NVRTC {} compiles for; install an "
                        "older CUDA Toolkit, or use the card through OpenCL",
                        card_architecture, version_));
    }
    return {above[-1], above[-1] == card_architecture};
}

std::string Nvrtc::compile(const std::string& source, CudaTarget target, std::string* resources) const {
    Api::Program program = nullptr;
    if (api_->create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != 0) throw build_failure("NVRTC", "");
    const std::unique_ptr<Api::Program, decltype(Api::destroy)> owner(&program, api_->destroy);
    const std::string architecture = "--gpu-architecture=" + target.name();
    const std::array options{architecture.c_str(), "--disable-warnings", "--ptxas-options=--verbose"};
    const bool is_compiled = api_->compile(program, resources == nullptr ? 2 : 3, options.data()) == 0;
    std::string image = is_compiled ? (target.is_native ? api_->machine_code : api_->ptx).read(program) : "";
    if (resources != nullptr) *resources = api_->log.read(program);
    if (!image.empty()) return image;
    const std::string log = api_->log.read(program);
    throw build_failure("NVRTC", log.substr(0, log.find('\0')));
}

}  // namespace concord::gpu
