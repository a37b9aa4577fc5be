#include "gpu/opencl/opencl_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "gpu/driver.hpp"
#include "gpu/opencl/opencl_api.hpp"
#include "gpu/source_printer.hpp"

namespace concord::gpu {
namespace {

using device::Buffer;

template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls one of the functions that make an object and report through a last argument.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> create(std::string_view doing, cl_int (*release)(Handle), Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle = function(arguments..., &status);
    check_opencl(status, doing);
    return {handle, release};
}

template <typename Query, typename... Arguments>
std::string query_text(Query query, Arguments... arguments) {
    std::size_t size = 0;
    if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS) return {};
    std::string text(size, '\0');
    query(arguments..., size, text.data(), nullptr);
    return std::string(trim(text.substr(0, text.find('\0'))));
}

std::vector<cl_device_id> find_devices() {
    cl_uint count = 0;
    if (CONCORD_OPENCL(clGetPlatformIDs)(0, nullptr, &count) != CL_SUCCESS) count = 0;
    std::vector<cl_platform_id> platforms(count);
    if (count > 0) check_opencl(CONCORD_OPENCL(clGetPlatformIDs)(count, platforms.data(), nullptr), "listing drivers");
    std::vector<cl_device_id> devices;
    for (cl_platform_id platform : platforms) {
        const auto list = CONCORD_OPENCL(clGetDeviceIDs);
        if (list(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
        std::vector<cl_device_id> found(count);
        if (list(platform, CL_DEVICE_TYPE_ALL, count, found.data(), nullptr) != CL_SUCCESS) continue;
        devices.insert(devices.end(), found.begin(), found.end());
    }
    if (devices.empty()) {
        throw ComputeError(
            "no OpenCL driver offers a device; install your card's driver, or pocl-opencl-icd for the CPU");
    }
    return devices;
}

/// 0 when the driver does not say, so that one broken device does not hide the others.
template <typename Value>
Value query_device(cl_device_id id, cl_device_info what) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
    CONCORD_OPENCL(clGetDeviceInfo)(id, what, sizeof value, static_cast<void*>(&value), nullptr);
    return value;
}

device::DeviceInfo describe(cl_device_id id) {
    const auto text = [&](cl_device_info what) { return query_text(CONCORD_OPENCL(clGetDeviceInfo), id, what); };
    return {.name = text(CL_DEVICE_NAME),
            .driver = fmt::format("{}, driver {}", text(CL_DEVICE_VERSION), text(CL_DRIVER_VERSION)),
            .has_double = text(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos,
            .platform = query_text(CONCORD_OPENCL(clGetPlatformInfo),
                                   query_device<cl_platform_id>(id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME),
            .memory_bytes = query_device<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE),
            .is_external = true};
}

struct Connection {
    Owned<cl_context> context;
    Owned<cl_command_queue> queue;
    bool is_processor = false;
};

class OpenClCopy : public device::DeviceCopy {
public:
    explicit OpenClCopy(Connection connection) : connection_(std::move(connection)) {}
    OpenClCopy(const OpenClCopy&) = delete;
    OpenClCopy& operator=(const OpenClCopy&) = delete;
    /// Launches may still be using the host's memory.
    ~OpenClCopy() override {
        if (finish_ != nullptr) finish_(connection_.queue.get());
    }

    cl_mem memory() const { return memory_.get(); }

    void reserve(std::size_t bytes) override {
        if (bytes <= capacity_) return;
        memory_.reset();
        capacity_ = 0;
        memory_ = create("reserving " + describe_bytes(bytes), CONCORD_OPENCL(clReleaseMemObject),
                         CONCORD_OPENCL(clCreateBuffer), connection_.context.get(), CL_MEM_READ_WRITE, bytes, nullptr);
        capacity_ = bytes;
    }

    bool adopt(std::span<std::byte> bytes, bool is_read_only) override {
        constexpr std::size_t worth_sharing = 1 << 20;
        if (!connection_.is_processor || bytes.size() < worth_sharing) return false;
        memory_ = create("reserving " + describe_bytes(bytes.size()), CONCORD_OPENCL(clReleaseMemObject),
                         CONCORD_OPENCL(clCreateBuffer), connection_.context.get(),
                         CL_MEM_USE_HOST_PTR | (is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE), bytes.size(),
                         bytes.data());
        finish_ = CONCORD_OPENCL(clFinish);
        return true;
    }

    void upload(std::span<const std::byte> bytes) override {
        check_opencl(CONCORD_OPENCL(clEnqueueWriteBuffer)(connection_.queue.get(), memory(), CL_TRUE, 0, bytes.size(),
                                                          bytes.data(), 0, nullptr, nullptr),
                     "copying to it");
    }

    void download(std::span<std::byte> bytes) override {
        check_opencl(CONCORD_OPENCL(clEnqueueReadBuffer)(connection_.queue.get(), memory(), CL_TRUE, 0, bytes.size(),
                                                         bytes.data(), 0, nullptr, nullptr),
                     "copying from it");
    }

private:
    Connection connection_;
    Owned<cl_mem> memory_;
    std::size_t capacity_ = 0;
    decltype(&clFinish) finish_ = nullptr;
};

class OpenClProgram : public device::Program {
public:
    OpenClProgram(Connection connection, cl_device_id id, const Source& source, const char* options,
                  std::size_t group_size)
        : connection_(std::move(connection)),
          slots_(source.buffers),
          block_size_(source.block_size),
          takes_turn_(source.takes_turn) {
        const char* text = source.text.c_str();
        program_ = create("reading a kernel", CONCORD_OPENCL(clReleaseProgram),
                          CONCORD_OPENCL(clCreateProgramWithSource), connection_.context.get(), 1, &text, nullptr);
        if (CONCORD_OPENCL(clBuildProgram)(program_.get(), 1, &id, options, nullptr, nullptr) != CL_SUCCESS) {
            throw build_failure("the OpenCL driver", query_text(CONCORD_OPENCL(clGetProgramBuildInfo), program_.get(),
                                                                id, CL_PROGRAM_BUILD_LOG));
        }
        kernel_ = create("building a kernel", CONCORD_OPENCL(clReleaseKernel), CONCORD_OPENCL(clCreateKernel),
                         program_.get(), "run");
        check_opencl(CONCORD_OPENCL(clGetKernelWorkGroupInfo)(kernel_.get(), id, CL_KERNEL_WORK_GROUP_SIZE,
                                                              sizeof group_size_, &group_size_, nullptr),
                     "building a kernel");
        group_size_ = choose_group_size(source, group_size_, group_size);
        // Some drivers finish compiling at the first launch. An empty one puts that time where it belongs.
        enqueue(0, 0, std::vector<cl_mem>(slots_.size()));
        check_opencl(CONCORD_OPENCL(clFinish)(connection_.queue.get()), "building a kernel");
    }

    void launch_turn(int turn, std::size_t blocks, std::span<Buffer* const> buffers) override {
        std::vector<cl_mem> memory(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            memory[i] = buffers[i]->on_device<OpenClCopy>(slots_[i].written, connection_).memory();
        enqueue(launch_items(blocks, block_size_), turn, memory);
    }

private:
    void enqueue(cl_uint items, cl_int turn, const std::vector<cl_mem>& memory) {
        const auto set = CONCORD_OPENCL(clSetKernelArg);
        cl_uint argument = 0;
        for (const cl_mem& buffer : memory)
            check_opencl(set(kernel_.get(), argument++, sizeof(cl_mem), static_cast<const void*>(&buffer)),
                         "starting a kernel");
        check_opencl(set(kernel_.get(), argument, sizeof items, &items), "starting a kernel");
        if (takes_turn_) check_opencl(set(kernel_.get(), argument + 1, sizeof turn, &turn), "starting a kernel");
        const std::size_t padded = launch_groups(items, group_size_) * group_size_;
        check_opencl(CONCORD_OPENCL(clEnqueueNDRangeKernel)(connection_.queue.get(), kernel_.get(), 1, nullptr, &padded,
                                                            &group_size_, 0, nullptr, nullptr),
                     "starting a kernel");
    }

    Connection connection_;
    std::vector<kernel::BufferSlot> slots_;
    std::size_t block_size_;
    bool takes_turn_;
    Owned<cl_program> program_;
    Owned<cl_kernel> kernel_;
    std::size_t group_size_ = 1;
};

class OpenClDevice : public device::Device {
public:
    OpenClDevice(cl_device_id id, device::DeviceInfo info, int threads)
        : Device(threads),
          id_(id),
          info_(std::move(info)),
          connection_{.is_processor = (query_device<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0} {
        const auto largest_group = query_device<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
        std::vector<std::size_t> extents(std::max(query_device<cl_uint>(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), 3U));
        check_opencl(CONCORD_OPENCL(clGetDeviceInfo)(id, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                                     extents.size() * sizeof(std::size_t), extents.data(), nullptr),
                     "opening");
        group_size_ = std::max<std::size_t>(
            std::min({connection_.is_processor ? 4 : gpu_group_size, largest_group, extents[0]}), 1);
        // OpenCL does not say how many items a compute unit holds. Two of its largest groups is usual.
        if (!connection_.is_processor)
            resident_items_ = 2 * largest_group * query_device<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
        connection_.context = create("opening", CONCORD_OPENCL(clReleaseContext), CONCORD_OPENCL(clCreateContext),
                                     nullptr, 1, &id, nullptr, nullptr);
        connection_.queue = create("opening", CONCORD_OPENCL(clReleaseCommandQueue),
                                   CONCORD_OPENCL(clCreateCommandQueue), connection_.context.get(), id, 0);
    }

    device::DeviceInfo info() const override { return info_; }
    int block_size(device::Precision /*precision*/) const override {
        return connection_.is_processor ? 4 : gpu_block_size;
    }
    std::size_t resident_items() const override { return resident_items_; }
    /// A processor runs a group's items one after another, so each barrier costs it a loop.
    int group_size() const override {
        return connection_.is_processor ? 1 : std::min(static_cast<int>(std::bit_floor(group_size_)), gpu_block_size);
    }

    std::shared_ptr<device::Program> compile(const kernel::Kernel& kernel) override {
        const Source source = print_source(kernel, Dialect::OpenCl);
        auto& program = built_[{source.text, source.block_size}];
        if (program) return program;
        const bool divides_exactly =
            kernel.is_exact && (query_device<cl_device_fp_config>(id_, CL_DEVICE_SINGLE_FP_CONFIG) &
                                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
        const char* options = divides_exactly ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
        program = std::make_shared<OpenClProgram>(connection_, id_, source, options, group_size_);
        return program;
    }

private:
    cl_device_id id_;
    device::DeviceInfo info_;

    std::size_t group_size_ = 1;
    std::size_t resident_items_ = 1;
    Connection connection_;
    std::map<std::pair<std::string, int>, std::shared_ptr<device::Program>> built_;
};

std::vector<device::DeviceInfo> describe_all(const std::vector<cl_device_id>& ids) {
    std::vector<device::DeviceInfo> infos;
    for (cl_device_id id : ids) {
        device::DeviceInfo info = describe(id);
        info.id = fmt::format("opencl:{}", infos.size());
        info.serial = std::to_string(std::count_if(infos.begin(), infos.end(), [&](const device::DeviceInfo& other) {
            return other.name == info.name && other.platform == info.platform;
        }));
        infos.push_back(std::move(info));
    }
    return infos;
}

}  // namespace

std::vector<device::DeviceInfo> list_opencl() {
    return describe_all(find_devices());
}

std::unique_ptr<device::Device> open_opencl(std::size_t number, int threads) {
    const std::vector<cl_device_id> ids = find_devices();
    return std::make_unique<OpenClDevice>(ids.at(number), describe_all(ids).at(number), threads);
}

}  // namespace concord::gpu
