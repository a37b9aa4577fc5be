// The driver of stand_in.hpp. It is as strict as NVIDIA's about contexts, bounds, architectures and block sizes.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <vector>

#include "stand_in.hpp"
#include "stand_in_block.hpp"

namespace {

using stand_in::setting;
using Address = unsigned long long;

enum Status {
    success,
    invalid_value,
    out_of_memory,
    not_initialized,
    no_device = 100,
    invalid_device,
    invalid_image = 200,
    invalid_context,
    no_binary = 209,
    not_found = 500,
    illegal_address = 700,
    out_of_resources
};

/// As if the kernel needed many registers. It is below what Concord asks for, and no multiple of a warp.
constexpr int block_limit = 112;
constexpr std::size_t guard_bytes = 256;
/// All ones are NaN in either precision, so reading what was never written shows.
constexpr char unwritten = '\xFF';

struct Module {
    void* library;
    int file;
};

std::mutex mutex;
bool is_initialized = false;
std::map<int, int> retained;
thread_local const int* current = nullptr;
std::map<Address, std::vector<char>> allocations;
std::size_t allocated = 0;

bool has_context() {
    return current != nullptr && *current > 0;
}

bool holds(Address address, std::size_t bytes) {
    const auto found = allocations.find(address);
    return found != allocations.end() && bytes + guard_bytes <= found->second.size();
}

void write_to_log(const std::string& line) {
    if (const char* path = std::getenv("STAND_IN_LOG")) std::ofstream(path, std::ios::app) << line << '\n';
}

template <typename Value>
Status give(Value* to, long value) {
    *to = static_cast<Value>(value);
    return success;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVIDIA's names
extern "C" {

Status cuInit(unsigned /*flags*/) {
    is_initialized = setting("STAND_IN_CARDS", 1) > 0;
    return is_initialized ? success : no_device;
}
Status cuDriverGetVersion(int* version) {
    return give(version, setting("STAND_IN_DRIVER", 13000));
}
Status cuGetErrorName(int /*status*/, const char** /*name*/) {
    return invalid_value;
}
Status cuDeviceGetCount(int* count) {
    return is_initialized ? give(count, setting("STAND_IN_CARDS", 1)) : not_initialized;
}
Status cuDeviceGet(int* device, int number) {
    return number < setting("STAND_IN_CARDS", 1) ? give(device, number) : invalid_device;
}
Status cuDeviceGetName(char* name, int size, int /*device*/) {
    std::snprintf(name, size, "Stand-in for tests, not a GPU");
    return success;
}
Status cuDeviceGetPCIBusId(char* bus, int size, int device) {
    std::snprintf(bus, size, "0000:%02x:00.0", device);
    return success;
}
Status cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
    return give(bytes, setting("STAND_IN_MEMORY", 1 << 30));
}
Status cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
    const long architecture = setting("STAND_IN_ARCHITECTURE", 90);
    const std::map<int, long> known{{16, 132}, {39, 2048}, {75, architecture / 10}, {76, architecture % 10}};
    return known.contains(attribute) ? give(value, known.at(attribute)) : invalid_value;
}

Status cuDevicePrimaryCtxRetain(const int** context, int device) {
    const std::lock_guard lock(mutex);
    *context = &++retained[device];
    return success;
}
Status cuDevicePrimaryCtxRelease_v2(int device) {
    const std::lock_guard lock(mutex);
    return retained[device]-- > 0 ? success : invalid_context;
}
Status cuCtxSetCurrent(const int* context) {
    current = context;
    return success;
}

Status cuMemAlloc_v2(Address* address, std::size_t bytes) {
    const std::lock_guard lock(mutex);
    if (!has_context()) return invalid_context;
    if (bytes == 0) return invalid_value;
    if (allocated + bytes > static_cast<std::size_t>(setting("STAND_IN_MEMORY", 1 << 30))) return out_of_memory;
    std::vector<char> memory(bytes + guard_bytes, unwritten);
    *address = reinterpret_cast<Address>(memory.data());
    allocations[*address] = std::move(memory);
    allocated += bytes;
    return success;
}
Status cuMemFree_v2(Address address) {
    const std::lock_guard lock(mutex);
    if (!has_context()) return invalid_context;
    if (!holds(address, 0)) return invalid_value;
    allocated -= allocations.extract(address).mapped().size() - guard_bytes;
    return success;
}
Status cuMemcpyHtoD_v2(Address to, const void* from, std::size_t bytes) {
    const std::lock_guard lock(mutex);
    if (!has_context()) return invalid_context;
    if (!holds(to, bytes)) return invalid_value;
    std::memcpy(allocations[to].data(), from, bytes);
    return success;
}
Status cuMemcpyDtoH_v2(void* to, Address from, std::size_t bytes) {
    const std::lock_guard lock(mutex);
    if (!has_context()) return invalid_context;
    if (!holds(from, bytes)) return invalid_value;
    const std::vector<char>& memory = allocations[from];
    if (std::string(memory.end() - guard_bytes, memory.end()) != std::string(guard_bytes, unwritten))
        return illegal_address;
    std::memcpy(to, memory.data(), bytes);
    return success;
}

Status cuModuleLoadData(Module** module, const char* image) {
    if (!has_context()) return invalid_context;
    const char* library = std::strchr(image, '\n');
    std::string mark;
    std::string target;
    ssize_t size = 0;
    if (library == nullptr || !(std::istringstream({image, library}) >> mark >> target >> size) || mark != "stand-in")
        return invalid_image;
    const long card = setting("STAND_IN_ARCHITECTURE", 90);
    const long built_for = std::stol(target.substr(target.find('_') + 1));
    if (target.starts_with("sm_") ? built_for != card : built_for > card) return no_binary;
    write_to_log("module " + target);

    // The file stays open, since the loader knows a library by its path.
    const int file = memfd_create("module", MFD_CLOEXEC);
    if (write(file, library + 1, size) != size) return invalid_image;
    void* opened = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (opened == nullptr) return invalid_image;
    *module = new Module{opened, file};
    return success;
}
Status cuModuleUnload(Module* module) {
    if (!has_context()) return invalid_context;
    dlclose(module->library);
    close(module->file);
    delete module;
    return success;
}
Status cuModuleGetFunction(void** function, Module* module, const char* name) {
    *function = dlsym(module->library, "run_thread");
    return dlsym(module->library, name) == nullptr ? not_found : success;
}
Status cuFuncGetAttribute(int* value, int attribute, void* /*function*/) {
    return attribute == 0 ? give(value, block_limit) : invalid_value;
}

Status cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                      unsigned block_y, unsigned block_z, unsigned /*shared_bytes*/, void* /*stream*/, void** arguments,
                      void** extra) {
    if (!has_context()) return invalid_context;
    if (grid_x == 0 || block_x == 0 || grid_y * grid_z * block_y * block_z != 1 || extra != nullptr)
        return invalid_value;
    if (block_x > block_limit) return out_of_resources;
    write_to_log("launch " + std::to_string(grid_x * block_x));
    // Backwards, since nothing may depend on the order.
    for (unsigned block = grid_x; block-- > 0;)
        stand_in::run_block(reinterpret_cast<stand_in::ThreadFunction>(function), block, block_x, arguments);
    return success;
}
}
// NOLINTEND(readability-identifier-naming)
