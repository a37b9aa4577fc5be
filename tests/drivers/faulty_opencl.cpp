// A layer of the ICD loader (OPENCL_LAYERS) that turns a sound driver into a bad one, beneath anything Concord can see.
//
// CONCORD_FAULT holds the fault and its arguments, as words. WORD limits a fault to kernels whose source has it.
// As @FILE, it names a file that holds them, which a test can change under a driver in another process.
//
//     parameter K FACTOR [WORD]   a model's parameter K is multiplied by FACTOR
//     value A B                   every A that is uploaded becomes B
//     function NAME FACTOR        a function's result is multiplied by FACTOR
//     rewrite FROM TO             the compiler reads FROM as TO
//     gpu N TEXT                  as below, but the compiler leaves out TEXT
//     element K FACTOR            element K of each download is multiplied by FACTOR, which may be nan
//     limit N                     work items from N on never run
//     stale                       a buffer keeps what it was first given
//     build|crash|hang [WORD]     the build fails; a launch crashes; a launch never returns
//     lost N                      every launch after the first N fails, as when a card is reset
//     dead                        asking about a device crashes
//     memory BYTES                no larger buffer can be made
//
// These are no faults, but other sound devices:
//
//     gpu N                       a GPU of 132 units, whose work-groups hold at most N items
//     small BYTES ARGUMENTS       a GPU with no larger buffer, whose kernels take no more bytes of arguments
//     single                      one without double precision
//     upgraded                    another version of the driver
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <vector>

namespace {

const cl_icd_dispatch* driver;
cl_icd_dispatch layer;

struct KernelState {
    std::string source;
    std::vector<cl_mem> buffers;
};
std::map<cl_program, std::string> sources;
std::map<cl_kernel, KernelState> kernels;
std::set<cl_mem> written;
/// Buffers have no type, so reals are taken to be like those of the last kernel that was launched or built.
bool is_double = true;

/// Read at each call, so that a test can change it.
struct Fault {
    Fault() {
        const char* text = std::getenv("CONCORD_FAULT");
        std::istringstream stream(text == nullptr ? "" : text);
        std::ifstream file;
        if (stream.peek() == '@') file.open(stream.str().substr(1));
        words.assign(std::istream_iterator<std::string>(file.is_open() ? static_cast<std::istream&>(file) : stream),
                     {});
        words.resize(4);
    }
    bool is(const char* kind) const { return words[0] == kind; }
    double number(int i) const { return std::stod(words[i]); }
    std::size_t count(int i) const { return std::stoul(words[i]); }
    bool hits(const std::string& source, int i) const { return source.find(words[i]) != std::string::npos; }

    std::vector<std::string> words;
};

void crash() {
    // PoCL's handler puts back the one before it and returns, and a real fault then comes again.
    for (int round = 0; round < 3; ++round) std::raise(SIGSEGV);
}

std::size_t real_size() {
    return is_double ? sizeof(double) : sizeof(float);
}

void multiply(void* reals, std::size_t position, double factor) {
    if (is_double) {
        static_cast<double*>(reals)[position] *= factor;
    } else {
        static_cast<float*>(reals)[position] *= static_cast<float>(factor);
    }
}

template <typename Real>
void replace_value(std::vector<char>& bytes, Real from, Real to) {
    for (std::size_t at = 0; at + sizeof(Real) <= bytes.size(); at += sizeof(Real)) {
        Real value = 0;
        std::memcpy(&value, &bytes[at], sizeof value);
        if (value == from) std::memcpy(&bytes[at], &to, sizeof to);
    }
}

cl_int device_info(cl_device_id id, cl_device_info what, std::size_t size, void* value, std::size_t* needed) {
    const cl_int status = driver->clGetDeviceInfo(id, what, size, value, needed);
    const Fault fault;
    if (fault.is("dead")) crash();
    if (value == nullptr) return status;
    if (fault.is("single") && what == CL_DEVICE_EXTENSIONS) *static_cast<char*>(value) = '\0';
    if (fault.is("upgraded") && what == CL_DRIVER_VERSION) *static_cast<char*>(value) = 'X';
    if (fault.is("small")) {
        if (what == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
        if (what == CL_DEVICE_MAX_MEM_ALLOC_SIZE) *static_cast<cl_ulong*>(value) = fault.count(1);
        if (what == CL_DEVICE_MAX_PARAMETER_SIZE) *static_cast<std::size_t*>(value) = fault.count(2);
    }
    if (!fault.is("gpu")) return status;
    if (what == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_MAX_COMPUTE_UNITS) *static_cast<cl_uint*>(value) = 132;
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE) *static_cast<std::size_t*>(value) = fault.count(1);
    return status;
}

cl_program create_program(cl_context context, cl_uint /*count*/, const char** texts, const std::size_t* /*lengths*/,
                          cl_int* status) {
    std::string source = texts[0];
    is_double = source.find("double") != std::string::npos;
    const Fault fault;
    const bool is_function = fault.is("function");
    const bool leaves_out = fault.is("gpu") && !fault.words[2].empty();
    const std::string from = is_function ? "= " + fault.words[1] + "(" : fault.words[leaves_out ? 2 : 1];
    const std::string to =
        is_function ? "= " + fault.words[2] + "f * " + fault.words[1] + "(" : fault.words[leaves_out ? 3 : 2];
    if (is_function || leaves_out || fault.is("rewrite")) {
        for (auto at = source.find(from); at != std::string::npos; at = source.find(from, at + to.size()))
            source.replace(at, from.size(), to);
    }
    const char* text = source.c_str();
    cl_program program = driver->clCreateProgramWithSource(context, 1, &text, nullptr, status);
    sources[program] = source;
    return program;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* ids, const char* options,
                     void (*notify)(cl_program, void*), void* data) {
    if (const Fault fault; fault.is("build") && fault.hits(sources[program], 1)) return CL_BUILD_PROGRAM_FAILURE;
    return driver->clBuildProgram(program, count, ids, options, notify, data);
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel kernel = driver->clCreateKernel(program, name, status);
    kernels[kernel] = {sources[program]};
    return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    if (const Fault fault; fault.is("small") && index * sizeof(cl_mem) > fault.count(2)) return CL_INVALID_ARG_INDEX;
    if (size == sizeof(cl_mem)) {
        kernels[kernel].buffers.resize(index + 1);
        kernels[kernel].buffers[index] = *static_cast<const cl_mem*>(value);
    }
    return driver->clSetKernelArg(kernel, index, size, value);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host, cl_int* status) {
    if (const Fault fault; (fault.is("memory") || fault.is("small")) && size > fault.count(1)) {
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return nullptr;
    }
    cl_mem buffer = driver->clCreateBuffer(context, flags, size, host, status);
    written.erase(buffer);
    return buffer;
}

cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocks*/, std::size_t offset, std::size_t size,
                    const void* from, cl_uint waits, const cl_event* events, cl_event* event) {
    const Fault fault;
    if (!written.insert(buffer).second && fault.is("stale")) return CL_SUCCESS;
    std::vector<char> bytes(static_cast<const char*>(from), static_cast<const char*>(from) + size);
    if (fault.is("value")) {
        replace_value<double>(bytes, fault.number(1), fault.number(2));
        replace_value<float>(bytes, static_cast<float>(fault.number(1)), static_cast<float>(fault.number(2)));
    }
    return driver->clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, size, bytes.data(), waits, events, event);
}

cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool /*blocks*/, std::size_t offset, std::size_t size,
                   void* to, cl_uint waits, const cl_event* events, cl_event* event) {
    const cl_int status = driver->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, to, waits, events, event);
    if (const Fault fault; fault.is("element") && fault.count(1) < size / real_size())
        multiply(to, fault.count(1), fault.number(2));
    return status;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
              const std::size_t* items, const std::size_t* group, cl_uint waits, const cl_event* events,
              cl_event* event) {
    const KernelState& state = kernels[kernel];
    is_double = state.source.find("double") != std::string::npos;
    const Fault fault;
    if (fault.is("crash") && fault.hits(state.source, 1)) crash();
    if (static std::size_t launches = 0; fault.is("lost") && ++launches > fault.count(1)) return CL_OUT_OF_RESOURCES;
    while (fault.is("hang") && fault.hits(state.source, 1)) pause();
    if (fault.is("gpu") && *group > fault.count(1)) return CL_INVALID_WORK_GROUP_SIZE;
    const std::size_t run = fault.is("limit") ? std::min(*items, fault.count(1) / *group * *group) : *items;

    // Only the kernels of models have six buffers, and the first holds the parameters.
    cl_mem parameters = state.buffers.size() == 6 ? state.buffers[0] : nullptr;
    double kept = 0;
    const auto put = [&](const double& real) {
        driver->clEnqueueWriteBuffer(queue, parameters, CL_TRUE, fault.count(1) * real_size(), real_size(), &real, 0,
                                     nullptr, nullptr);
    };
    const bool spoils = fault.is("parameter") && parameters != nullptr && fault.hits(state.source, 3) &&
                        driver->clEnqueueReadBuffer(queue, parameters, CL_TRUE, fault.count(1) * real_size(),
                                                    real_size(), &kept, 0, nullptr, nullptr) == CL_SUCCESS;
    if (spoils) {
        double spoilt = kept;
        multiply(&spoilt, 0, fault.number(2));
        put(spoilt);
    }
    const cl_int status =
        driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, &run, group, waits, events, event);
    if (spoils) put(kept);
    return status;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader looks these up
cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t /*param_value_size*/, void* param_value,
                      std::size_t* param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (param_value != nullptr) *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret != nullptr) *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*num_entries*/, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
    driver = target_dispatch;
    layer.clGetDeviceInfo = device_info;

    layer.clCreateProgramWithSource = create_program;
    layer.clBuildProgram = build_program;
    layer.clCreateKernel = create_kernel;
    layer.clSetKernelArg = set_argument;
    layer.clCreateBuffer = create_buffer;
    layer.clEnqueueWriteBuffer = write_buffer;
    layer.clEnqueueReadBuffer = read_buffer;
    layer.clEnqueueNDRangeKernel = launch;
    *layer_dispatch_ret = &layer;
    *num_entries_ret = sizeof layer / sizeof(void*);
    return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
