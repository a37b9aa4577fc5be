#include "gpu/opencl/opencl_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "gpu/driver.hpp"
#include "gpu/opencl/opencl_api.hpp"
#include "gpu/opencl/opencl_queue.hpp"
#include "gpu/opencl/pocl_cache.hpp"
#include "gpu/source_printer.hpp"

namespace concord::gpu {
namespace {

using device::Buffer;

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
        explain_unwritable_pocl_cache();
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

std::size_t largest_group_of(cl_device_id id) {
    std::vector<std::size_t> extents(std::max(query_device<cl_uint>(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), 3U));
    check_opencl(CONCORD_OPENCL(clGetDeviceInfo)(id, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                                 extents.size() * sizeof(std::size_t), extents.data(), nullptr),
                 "opening");
    return std::min(query_device<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), extents[0]);
}

device::Shape shape_of(cl_device_id id) {
    // A processor runs a group's items one after another, so each barrier costs it a loop.
    device::Shape shape{.kind = device::Shape::Kind::Emulated, .block_sizes = {4, 4}};
    if ((query_device<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0) {
        // OpenCL does not say how many items a compute unit holds. Two of its largest groups is usual.
        shape = device::Shape::of_gpu(static_cast<int>(query_device<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS)),
                                      2 * largest_group_of(id), largest_group_of(id));
    }
    shape.shared_bytes =
        static_cast<int>(std::min<cl_ulong>(query_device<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE), 48 << 10));
    // The number of items and the turn take as much room as one buffer.
    shape.buffer_limit =
        static_cast<int>(query_device<std::size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_mem)) - 1;
    shape.largest_buffer = query_device<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return shape;
}

class OpenClProgram : public device::Program {
public:
    OpenClProgram(std::shared_ptr<OpenClQueue> queue, cl_device_id id, const Source& source, const char* options)
        : queue_(std::move(queue)),
          slots_(source.buffers),
          block_size_(source.block_size),
          takes_turn_(source.takes_turn),
          kernel_(build(id, source, options)),
          groups_(source, std::min(largest_group_of(id), largest_group(id)),
                  queue_->shares_host_memory() ? 4 : usual_group_size) {
        // Some drivers finish compiling at the first launch. An empty one puts that time where it belongs.
        start({0}, std::vector<cl_mem>(slots_.size()));
        check_opencl(queue_->finish(), "building a kernel");
    }

    void enqueue(device::Grid grid, std::span<Buffer* const> buffers) override {
        std::vector<cl_mem> memory(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            memory[i] = buffers[i]->on_device<OpenClCopy>(slots_[i].written, queue_).memory();
        start(grid, memory);
    }

private:
    /// The kernel keeps its program alive.
    Owned<cl_kernel> build(cl_device_id id, const Source& source, const char* options) const {
        const char* text = source.text.c_str();
        const Owned<cl_program> program =
            create("reading a kernel", CONCORD_OPENCL(clReleaseProgram), CONCORD_OPENCL(clCreateProgramWithSource),
                   queue_->context(), 1, &text, nullptr);
        if (CONCORD_OPENCL(clBuildProgram)(program.get(), 1, &id, options, nullptr, nullptr) != CL_SUCCESS) {
            throw build_failure("the OpenCL driver", query_text(CONCORD_OPENCL(clGetProgramBuildInfo), program.get(),
                                                                id, CL_PROGRAM_BUILD_LOG));
        }
        return create("building a kernel", CONCORD_OPENCL(clReleaseKernel), CONCORD_OPENCL(clCreateKernel),
                      program.get(), "run");
    }

    std::size_t largest_group(cl_device_id id) const {
        std::size_t size = 0;
        check_opencl(CONCORD_OPENCL(clGetKernelWorkGroupInfo)(kernel_.get(), id, CL_KERNEL_WORK_GROUP_SIZE, sizeof size,
                                                              &size, nullptr),
                     "building a kernel");
        return size;
    }

    void start(device::Grid grid, const std::vector<cl_mem>& memory) {
        const auto set = CONCORD_OPENCL(clSetKernelArg);
        const cl_uint items = launch_items(grid.blocks, block_size_);
        cl_uint argument = 0;
        for (const cl_mem& buffer : memory)
            check_opencl(set(kernel_.get(), argument++, sizeof(cl_mem), static_cast<const void*>(&buffer)),
                         "starting a kernel");
        check_opencl(set(kernel_.get(), argument, sizeof items, &items), "starting a kernel");
        if (takes_turn_)
            check_opencl(set(kernel_.get(), argument + 1, sizeof grid.turn, &grid.turn), "starting a kernel");
        const std::size_t group_size = groups_.choose(queue_->shares_host_memory() ? 0 : grid.group_size);
        queue_->launch(kernel_.get(), launch_groups(items, group_size) * group_size, group_size);
    }

    std::shared_ptr<OpenClQueue> queue_;
    std::vector<kernel::BufferSlot> slots_;
    std::size_t block_size_;
    bool takes_turn_;
    Owned<cl_kernel> kernel_;
    GroupSizes groups_;
};

class OpenClDevice : public device::Device {
public:
    OpenClDevice(cl_device_id id, device::DeviceInfo info, int threads)
        : Device(threads, shape_of(id)),
          id_(id),
          info_(std::move(info)),
          queue_(std::make_shared<OpenClQueue>(id, shape(), info_.memory_bytes)) {}

    device::DeviceInfo info() const override { return info_; }
    void wait() override { check_opencl(queue_->finish(), "computing"); }

    std::shared_ptr<device::Program> compile(const kernel::Kernel& kernel) override {
        return programs_.find(kernel, shape(), Dialect::OpenCl, [&](const Source& source) {
            const bool divides_exactly =
                kernel.is_exact && (query_device<cl_device_fp_config>(id_, CL_DEVICE_SINGLE_FP_CONFIG) &
                                    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
            const char* options = divides_exactly ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
            return std::make_shared<OpenClProgram>(queue_, id_, source, options);
        });
    }

private:
    cl_device_id id_;
    device::DeviceInfo info_;
    std::shared_ptr<OpenClQueue> queue_;
    BuiltPrograms programs_;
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
