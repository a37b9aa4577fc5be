// The compiler of stand_in.hpp.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace {

constexpr int invalid_option = 5;
constexpr int compilation_failed = 6;
constexpr std::array architectures{TOOLKIT_MAJOR < 13 ? 70 : 75, 80, 86, 90, 100, 120};

/// Only what CUDA itself declares, so that a name from OpenCL C or a header does not compile.
constexpr const char* prelude = R"(
#define __global__
#define __device__
static thread_local struct { unsigned x; } blockIdx, blockDim, threadIdx;
#define __shared__ static thread_local
#define __launch_bounds__(threads, groups)
typedef unsigned long long (*Wait)(unsigned, unsigned long long, unsigned);
static thread_local Wait wait;
template <typename T> static inline T exchange(unsigned mask, T value, unsigned source) {
    const unsigned own = threadIdx.x;
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = wait(mask, bits, source);
    threadIdx.x = own;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}
static inline void __syncthreads() { exchange(0, 0, 0); }
template <typename T> static inline T __shfl_sync(unsigned mask, T value, int lane, int width) {
    return exchange(mask, value, threadIdx.x / width * width + lane % width);
}
template <typename T> static inline T __shfl_up_sync(unsigned mask, T value, unsigned by, int width) {
    return exchange(mask, value, threadIdx.x % width < by ? threadIdx.x : threadIdx.x - by);
}
static inline int __popc(unsigned x) { int ones = 0; for (; x != 0; x &= x - 1) ++ones; return ones; }
static inline float __fmul_rn(float a, float b) { return a * b; }
static inline double __dmul_rn(double a, double b) { return a * b; }
#define F1(name) extern "C" double name(double); extern "C" float name##f(float);
#define F2(name) extern "C" double name(double, double); extern "C" float name##f(float, float);
F1(fabs) F1(floor) F1(sqrt) F1(cbrt) F1(exp) F1(expm1) F1(log) F1(log1p) F1(sin) F1(cos) F1(tan) F1(asin) F1(acos)
F1(atan) F1(sinh) F1(cosh) F1(tanh) F1(erf) F1(erfc) F1(tgamma) F2(pow) F2(atan2)
extern "C" double lgamma_r(double, int*); extern "C" float lgammaf_r(float, int*);
static inline double lgamma(double x) { int sign; return lgamma_r(x, &sign); }
static inline float lgammaf(float x) { int sign; return lgammaf_r(x, &sign); }
extern "C" double fma(double, double, double); extern "C" float fmaf(float, float, float);
#define AS(name, From, To) static inline To name(From x) { return __builtin_bit_cast(To, x); }
AS(__int_as_float, int, float) AS(__float_as_int, float, int)
AS(__longlong_as_double, long long, double) AS(__double_as_longlong, double, long long)
static inline int atomicAdd(int* at, int amount) { return __atomic_fetch_add(at, amount, __ATOMIC_RELAXED); }
)";

constexpr const char* launcher = R"(
template <typename... Parameter>
static void call(void (*kernel)(Parameter...), void** next) {
    struct InOrder { InOrder(void (*f)(Parameter...), Parameter... values) { f(values...); } };
    InOrder{kernel, *static_cast<Parameter*>(*next++)...};
}
static void run_thread(unsigned block, unsigned block_size, unsigned thread, void** arguments, Wait its_wait) {
    blockIdx.x = block; blockDim.x = block_size; threadIdx.x = thread; wait = its_wait;
    call(run, arguments);
}
namespace {
template <typename Function> struct Sizes;
template <typename... Parameter> struct Sizes<void(Parameter...)> {
    static constexpr unsigned all[] = {sizeof(Parameter)..., 0};
};
}
struct Kernel { decltype(&run_thread) function; const unsigned* sizes; unsigned largest_block; bool waits; };
extern "C" const Kernel kernel = {run_thread, Sizes<decltype(run)>::all, LARGEST_BLOCK, WAITS};
)";

struct Program {
    std::string source;
    std::string log;
    std::string machine_code;
    std::string ptx;
};

std::string contents(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

bool is_known(const std::string& target) {
    return std::any_of(architectures.begin(), architectures.end(), [&](int number) {
        return target == "sm_" + std::to_string(number) || target == "compute_" + std::to_string(number);
    });
}

int give_size(const std::string& text, std::size_t* size) {
    *size = text.size();
    return 0;
}

int give(const std::string& text, char* to) {
    text.copy(to, text.size());
    return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
extern "C" {

int nvrtcVersion(int* major, int* minor) {
    *major = TOOLKIT_MAJOR;
    *minor = 99;  // no real version's cached kernels may be mixed with these
    return 0;
}
int nvrtcGetNumSupportedArchs(int* count) {
    *count = architectures.size();
    return 0;
}
int nvrtcGetSupportedArchs(int* numbers) {
    std::copy(architectures.begin(), architectures.end(), numbers);
    return 0;
}
int nvrtcCreateProgram(Program** program, const char* source, const char* /*name*/, int /*headers*/,
                       const char* const* /*texts*/, const char* const* /*names*/) {
    *program = new Program{source};
    return 0;
}
int nvrtcDestroyProgram(Program** program) {
    delete *program;
    return 0;
}

int nvrtcCompileProgram(Program* program, int count, const char* const* options) {
    const std::string flag = "--gpu-architecture=";
    std::string target;
    for (int i = 0; i < count; ++i) {
        if (std::string_view(options[i]).starts_with(flag)) target = options[i] + flag.size();
    }
    if (!is_known(target)) return invalid_option;
    std::string folder = "/tmp/concord-stand-in-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return compilation_failed;
    const std::string bounds = "__launch_bounds__(";
    const std::string& source = program->source;
    const std::size_t bounded = source.find(bounds);
    const bool waits = source.find("__syncthreads") != std::string::npos || source.find("__shfl") != std::string::npos;
    std::ofstream(folder + "/kernel.cpp")
        << "#define WAITS " << waits << "\n#define LARGEST_BLOCK "
        << (bounded == std::string::npos ? 0 : std::stoi(source.substr(bounded + bounds.size()))) << prelude
        << program->source << launcher;
    const std::string command =
        "cd " + folder + " && '" HOST_COMPILER "' -O1 -w -shared -fPIC -nostdlib kernel.cpp -o kernel.so 2>log";
    const bool is_compiled = std::system(command.c_str()) == 0;
    program->log = contents(folder + "/log");
    const std::string library = contents(folder + "/kernel.so");
    std::filesystem::remove_all(folder);
    if (!is_compiled) return compilation_failed;
    (target.starts_with("sm_") ? program->machine_code : program->ptx) =
        "stand-in " + target + " " + std::to_string(library.size()) + "\n" + library;
    return 0;
}

int nvrtcGetProgramLogSize(Program* program, std::size_t* size) {
    return give_size(program->log, size);
}
int nvrtcGetProgramLog(Program* program, char* to) {
    return give(program->log, to);
}
int nvrtcGetCUBINSize(Program* program, std::size_t* size) {
    return give_size(program->machine_code, size);
}
int nvrtcGetCUBIN(Program* program, char* to) {
    return give(program->machine_code, to);
}
int nvrtcGetPTXSize(Program* program, std::size_t* size) {
    return give_size(program->ptx, size);
}
int nvrtcGetPTX(Program* program, char* to) {
    return give(program->ptx, to);
}
}
// NOLINTEND(readability-identifier-naming)
