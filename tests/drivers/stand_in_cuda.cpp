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
#include <utility>
#include <vector>

#include "stand_in.hpp"
#include "stand_in_block.hpp"
#include "stand_in_stream.hpp"

namespace {

using stand_in::Event;
using stand_in::Graph;
using stand_in::setting;
using stand_in::Stream;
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
    not_ready = 600,
    illegal_address = 700,
    out_of_resources,
    unsupported_in_capture = 900
};

/// Of a kernel without launch bounds, as if it needed many registers. It is below what Concord asks for, and no
/// multiple of a warp.
constexpr unsigned block_limit = 112;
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
/// By the address of their first byte. They are never destroyed, since a program's statics may still use them.
using Allocations = std::map<Address, std::vector<char>>;
Allocations& allocations = *new Allocations;
Allocations& pinned = *new Allocations;
auto& streams = *new std::map<Stream*, std::shared_ptr<Stream>>;
std::size_t allocated = 0;
/// It lasts until the process ends.
Status ruin = success;

/// Makes a call that needs a context.
template <typename Call>
Status in_context(Call call) {
    const std::lock_guard lock(mutex);
    if (current == nullptr || *current <= 0) return invalid_context;
    const Status status = ruin == success ? call() : ruin;
    return ruin == success ? status : ruin;
}

/// The allocation that holds all these bytes, or null.
std::vector<char>* holder(Allocations& all, Address address, std::size_t bytes) {
    auto found = all.upper_bound(address);
    if (found == all.begin()) return nullptr;
    --found;
    return address - found->first + bytes + guard_bytes <= found->second.size() ? &found->second : nullptr;
}

Address allocate(Allocations& all, std::size_t bytes) {
    std::vector<char> memory(bytes + guard_bytes, unwritten);
    const auto address = reinterpret_cast<Address>(memory.data());
    all[address] = std::move(memory);
    return address;
}

void finish_all() {
    for (const auto& [stream, owner] : streams) stream->run_until(stream->added());
}

Status queue(Stream* stream, stand_in::Operation operation) {
    if (!streams.contains(stream)) return invalid_value;
    stream->add(std::move(operation));
    return success;
}

/// A copy from memory that is not pinned would block, so it counts as a mistake.
Status queue_copy(Stream* stream, Address on_card, const void* on_host, std::size_t bytes, bool is_upload) {
    std::vector<char>* card = holder(allocations, on_card, bytes);
    std::vector<char>* host = holder(pinned, reinterpret_cast<Address>(on_host), bytes);
    if (card == nullptr || host == nullptr) return invalid_value;
    char* there = card->data() + (on_card - reinterpret_cast<Address>(card->data()));
    char* here = host->data() + (static_cast<const char*>(on_host) - host->data());
    return queue(stream, [=] {
        if (std::string(card->end() - guard_bytes, card->end()) != std::string(guard_bytes, unwritten))
            ruin = illegal_address;
        std::memcpy(is_upload ? there : here, is_upload ? here : there, bytes);
    });
}

template <typename Object>
Status destroy(Object* object) {
    delete object;
    return success;
}

unsigned largest_block(const stand_in::Kernel& kernel) {
    return kernel.largest_block > 0 ? kernel.largest_block : block_limit;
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
    const std::map<int, long> known{
        {8, 48 << 10}, {16, 132}, {39, 2048}, {75, architecture / 10}, {76, architecture % 10}};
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
    return in_context([&] {
        if (bytes == 0) return invalid_value;
        if (allocated + bytes > static_cast<std::size_t>(setting("STAND_IN_MEMORY", 1 << 30))) return out_of_memory;
        *address = allocate(allocations, bytes);
        allocated += bytes;
        return success;
    });
}
Status cuMemFree_v2(Address address) {
    return in_context([&] {
        if (!allocations.contains(address)) return invalid_value;
        finish_all();
        allocated -= allocations.extract(address).mapped().size() - guard_bytes;
        return success;
    });
}
Status cuMemAllocHost_v2(Address* address, std::size_t bytes) {
    return in_context([&] {
        *address = allocate(pinned, bytes);
        return success;
    });
}
Status cuMemFreeHost(void* memory) {
    return in_context([&] {
        finish_all();
        return pinned.erase(reinterpret_cast<Address>(memory)) > 0 ? success : invalid_value;
    });
}
Status cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t bytes, Stream* stream) {
    return in_context([&] { return queue_copy(stream, to, from, bytes, true); });
}
Status cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t bytes, Stream* stream) {
    return in_context([&] { return queue_copy(stream, from, to, bytes, false); });
}

Status cuStreamCreate(Stream** stream, unsigned /*flags*/) {
    return in_context([&] {
        const auto made = std::make_shared<Stream>();
        streams[*stream = made.get()] = made;
        return success;
    });
}
Status cuStreamSynchronize(Stream* stream) {
    return in_context([&] {
        if (stream->captured) return unsupported_in_capture;
        stream->run_until(stream->added());
        return success;
    });
}
Status cuStreamDestroy_v2(Stream* stream) {
    cuStreamSynchronize(stream);
    return in_context([&] { return streams.erase(stream) > 0 ? success : invalid_value; });
}
Status cuStreamWaitEvent(Stream* stream, const Event* event, unsigned /*flags*/) {
    return in_context([&] { return queue(stream, [awaited = *event] { awaited.stream->run_until(awaited.after); }); });
}

Status cuEventCreate(Event** event, unsigned /*flags*/) {
    return in_context([&] {
        *event = new Event;
        return success;
    });
}
Status cuEventDestroy_v2(Event* event) {
    return destroy(event);
}
Status cuEventRecord(Event* event, Stream* stream) {
    return in_context([&] {
        *event = {streams.at(stream), stream->added()};
        return stream->captured ? unsupported_in_capture : success;
    });
}
Status cuEventQuery(const Event* event) {
    return in_context([&] { return event->stream->done() >= event->after ? success : not_ready; });
}
Status cuEventSynchronize(const Event* event) {
    return in_context([&] {
        event->stream->run_until(event->after);
        return success;
    });
}

Status cuStreamBeginCapture_v2(Stream* stream, int /*mode*/) {
    return in_context([&] { return std::exchange(stream->captured, Graph()) ? invalid_value : success; });
}
Status cuStreamEndCapture(Stream* stream, Graph** graph) {
    return in_context([&] {
        if (!stream->captured) return invalid_value;
        *graph = new Graph(*stream->captured);
        stream->captured.reset();
        return success;
    });
}
Status cuGraphInstantiateWithFlags(Graph** executable, const Graph* graph, unsigned long long /*flags*/) {
    *executable = new Graph(*graph);
    return success;
}
Status cuGraphDestroy(Graph* graph) {
    return destroy(graph);
}
Status cuGraphExecDestroy(Graph* executable) {
    return destroy(executable);
}
Status cuGraphLaunch(const Graph* executable, Stream* stream) {
    write_to_log("graph " + std::to_string(executable->size()));
    return in_context([&] {
        return queue(stream, [graph = *executable] {
            for (const stand_in::Operation& operation : graph) operation();
        });
    });
}

Status cuModuleLoadData(Module** module, const char* image) {
    if (const Status status = in_context([] { return success; }); status != success) return status;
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
    if (const Status status = in_context([] { return success; }); status != success) return status;
    dlclose(module->library);
    close(module->file);
    delete module;
    return success;
}
Status cuModuleGetFunction(void** function, Module* module, const char* name) {
    *function = dlsym(module->library, "kernel");
    return dlsym(module->library, name) == nullptr ? not_found : success;
}
Status cuFuncGetAttribute(int* value, int attribute, const stand_in::Kernel* kernel) {
    return attribute == 0 ? give(value, largest_block(*kernel)) : invalid_value;
}

Status cuLaunchKernel(const stand_in::Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                      unsigned block_x, unsigned block_y, unsigned block_z, unsigned /*shared_bytes*/, Stream* stream,
                      void** arguments, void** extra) {
    if (grid_x == 0 || block_x == 0 || grid_y * grid_z * block_y * block_z != 1 || extra != nullptr)
        return invalid_value;
    if (block_x > largest_block(*kernel)) return out_of_resources;
    write_to_log("launch " + std::to_string(grid_x * block_x) + " in blocks of " + std::to_string(block_x));
    std::vector<Address> values;
    for (const unsigned* size = kernel->parameter_sizes; *size > 0; ++size)
        std::memcpy(&values.emplace_back(), *arguments++, *size);
    const auto run = [=]() mutable {
        const char* fault = std::getenv("STAND_IN_FAULT");
        if (fault != nullptr && std::remove(fault) == 0) ruin = illegal_address;
        std::vector<void*> places(values.size());
        std::ranges::transform(values, places.begin(), [](Address& value) { return &value; });
        // Backwards, since nothing may depend on the order.
        for (unsigned block = grid_x; block-- > 0 && ruin == success;)
            stand_in::Block::run(*kernel, block, block_x, places.data());
    };
    return in_context([&] { return queue(stream, run); });
}
}
// NOLINTEND(readability-identifier-naming)
