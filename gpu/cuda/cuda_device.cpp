#include "gpu/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/text.hpp"
#include "core/platform/system.hpp"
#include "gpu/cuda/cuda_api.hpp"
#include "gpu/cuda/cuda_queue.hpp"
#include "gpu/cuda/nvrtc.hpp"
#include "gpu/driver.hpp"
#include "gpu/source_printer.hpp"

namespace concord::gpu {
namespace {

using Address = CudaApi::Address;
using Handle = CudaApi::Handle;

/// 13000 for CUDA 13.0.
int driver_version() {
    int version = 0;
    check_cuda(cuda_api().driver_version(&version), "giving its version");
    return version;
}

struct Card {
    explicit Card(int number) { check_cuda(cuda_api().device(&handle, number), "describing itself"); }

    int attribute(int which) const {
        int value = 0;
        check_cuda(cuda_api().device_attribute(&value, which, handle), "describing itself");
        return value;
    }
    int architecture() const {
        return 10 * attribute(CudaApi::capability_major) + attribute(CudaApi::capability_minor);
    }

    Nvrtc compiler() const { return Nvrtc(driver_version() / 1000, architecture()); }

    device::Shape shape() const {
        // Arguments may take 4,096 bytes, of which the number of items and the turn take eight.
        constexpr int buffer_limit = 511;
        device::Shape shape = device::Shape::of_gpu(attribute(CudaApi::multiprocessors),
                                                    attribute(CudaApi::threads_per_multiprocessor), 1024);
        shape.shuffle_size = 32;
        shape.shared_bytes = attribute(CudaApi::shared_memory_per_block);
        shape.buffer_limit = buffer_limit;
        return shape;
    }

    int handle = 0;
};

device::DeviceInfo describe(int number, const Nvrtc& nvrtc) {
    const Card card(number);
    std::array<char, 256> name{};
    std::array<char, 64> bus{};
    std::size_t memory = 0;
    check_cuda(cuda_api().device_name(name.data(), name.size() - 1, card.handle), "describing itself");
    check_cuda(cuda_api().device_memory(&memory, card.handle), "describing itself");
    cuda_api().device_bus(bus.data(), bus.size() - 1, card.handle);  // stays empty for a card on no PCI bus
    const std::string release = nvidia_driver_release();
    return {.id = fmt::format("cuda:{}", number),
            .name = fmt::format("{} (sm_{})", name.data(), card.architecture()),
            .driver = fmt::format("CUDA {}.{}{}, NVRTC {}", driver_version() / 1000, driver_version() % 1000 / 10,
                                  release.empty() ? "" : ", driver " + release, nvrtc.version()),
            .platform = "CUDA",
            .serial = bus.data(),
            .memory_bytes = memory,
            .is_external = true};
}

class CudaProgram : public device::Program {
public:
    CudaProgram(std::shared_ptr<CudaQueue> queue, const Source& source, const std::string& image)
        : queue_(std::move(queue)),
          slots_(source.buffers),
          block_size_(source.block_size),
          takes_turn_(source.takes_turn),
          groups_(source, load(image), usual_group_size) {}
    CudaProgram(const CudaProgram&) = delete;
    CudaProgram& operator=(const CudaProgram&) = delete;
    /// A launch may still be using the module.
    ~CudaProgram() override { queue_->api().finish_stream(queue_->stream()); }

    void enqueue(device::Grid grid, std::span<device::Buffer* const> buffers) override {
        std::vector<Address> addresses = bind(buffers);
        start(grid, addresses);
    }

    /// Brings the card's copies up to date.
    std::vector<Address> bind(std::span<device::Buffer* const> buffers) const {
        std::vector<Address> addresses(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            addresses[i] = buffers[i]->on_device<CudaCopy>(slots_[i].written, queue_).address();
        return addresses;
    }

    void start(device::Grid grid, std::vector<Address>& addresses) const {
        std::vector<void*> arguments;
        arguments.reserve(addresses.size() + 2);
        for (Address& address : addresses) arguments.push_back(&address);
        unsigned items = launch_items(grid.blocks, block_size_);
        arguments.push_back(&items);
        if (takes_turn_) arguments.push_back(&grid.turn);
        const auto group_size = static_cast<unsigned>(groups_.choose(grid.group_size));
        const auto groups = static_cast<unsigned>(launch_groups(items, group_size));
        check_cuda(queue_->api().launch(function_, groups, 1, 1, group_size, 1, 1, 0, queue_->stream(),
                                        arguments.data(), nullptr),
                   "starting a kernel");
    }

private:
    /// Gives its largest work-group, which falls as a kernel needs more registers.
    int load(const std::string& image) {
        const CudaApi& api = queue_->api();
        Handle module = nullptr;
        check_cuda(api.load_module(&module, image.c_str()), "loading a kernel");
        module_ = queue_->context().own(module, &CudaApi::unload_module);
        check_cuda(api.find_function(&function_, module, "run"), "loading a kernel");
        int largest = 0;
        check_cuda(api.function_attribute(&largest, CudaApi::threads_per_block, function_), "loading a kernel");
        return largest;
    }

    std::shared_ptr<CudaQueue> queue_;
    std::vector<kernel::BufferSlot> slots_;
    std::size_t block_size_;
    bool takes_turn_;
    std::shared_ptr<void> module_;
    Handle function_ = nullptr;
    GroupSizes groups_;
};

/// The launches become a graph, which the card runs without the host. Making one costs more than launching them, so
/// that waits for the second replay.
class GraphSequence : public device::Sequence {
public:
    GraphSequence(std::shared_ptr<CudaQueue> queue, device::Commands commands)
        : queue_(std::move(queue)), commands_(std::move(commands)) {}

    void replay() override {
        std::vector<std::vector<Address>> addresses;
        addresses.reserve(commands_.launches.size());
        for (const device::Launch& launch : commands_.launches)
            addresses.push_back(program_of(launch).bind(launch.buffers));
        if (addresses != addresses_) {
            graph_.reset();
            addresses_ = std::move(addresses);
            start_launches();
        } else {
            if (!graph_) capture();
            check_cuda(queue_->api().launch_graph(graph_.get(), queue_->stream()), "starting a graph");
        }
        commands_.start_downloads();
    }

private:
    static const CudaProgram& program_of(const device::Launch& launch) {
        return static_cast<const CudaProgram&>(*launch.program);
    }

    void start_launches() {
        for (const auto [number, turn] : commands_.orders) {
            const device::Launch& launch = commands_.launches[number];
            program_of(launch).start({launch.blocks, turn, launch.group_size}, addresses_[number]);
        }
    }

    void capture() {
        constexpr const char* doing = "recording a graph";
        const CudaApi& api = queue_->api();
        check_cuda(api.begin_capture(queue_->stream(), CudaApi::thread_local_capture), doing);
        Handle graph = nullptr;
        try {
            start_launches();
        } catch (const ComputeError&) {
            if (api.end_capture(queue_->stream(), &graph) == 0) api.destroy_graph(graph);
            throw;
        }
        check_cuda(api.end_capture(queue_->stream(), &graph), doing);
        const std::shared_ptr<void> recorded = queue_->context().own(graph, &CudaApi::destroy_graph);
        Handle executable = nullptr;
        check_cuda(api.instantiate_graph(&executable, graph, 0), doing);
        graph_ = queue_->context().own(executable, &CudaApi::destroy_executable);
    }

    std::shared_ptr<CudaQueue> queue_;
    device::Commands commands_;
    /// For each launch, as they were at the last replay.
    std::vector<std::vector<Address>> addresses_;
    std::shared_ptr<void> graph_;
};

class CudaDevice : public device::Device {
public:
    CudaDevice(int number, int threads, device::KernelCache cache)
        : Device(threads, Card(number).shape()),
          card_(number),
          nvrtc_(card_.compiler()),
          info_(describe(number, nvrtc_)),
          target_(nvrtc_.target_for(card_.architecture())),
          queue_(std::make_shared<CudaQueue>(card_.handle, info_.memory_bytes)),
          cache_(std::move(cache)) {
        device::Shape limited = shape();
        limited.largest_buffer = info_.memory_bytes;
        set_shape(limited);
    }

    device::DeviceInfo info() const override { return info_; }
    void wait() override { queue_->wait(); }

    std::shared_ptr<device::Program> compile(const kernel::Kernel& kernel) override {
        return programs_.find(kernel, shape(), Dialect::Cuda, [&](const Source& source) {
            const std::string key =
                device::content_hash(fmt::format("{} {} {}", target_.name(), info_.driver, source.text));
            std::optional<std::string> image = cache_.find(key);
            if (!image) {
                image = nvrtc_.compile(source.text, target_);
                cache_.store(key, *image);
            }
            return std::make_shared<CudaProgram>(queue_, source, *image);
        });
    }

    std::unique_ptr<device::Sequence> prepare(device::Commands commands) override {
        return std::make_unique<GraphSequence>(queue_, std::move(commands));
    }

private:
    Card card_;
    Nvrtc nvrtc_;
    device::DeviceInfo info_;
    CudaTarget target_;
    std::shared_ptr<CudaQueue> queue_;
    device::KernelCache cache_;
    BuiltPrograms programs_;
};

std::string state_of_toolkit() {
    try {
        return fmt::format("the toolkit is here (NVRTC {})", Nvrtc().version());
    } catch (const ComputeError& error) {
        return std::string("and ") + error.what();
    }
}

}  // namespace

std::vector<device::DeviceInfo> list_cuda() {
    int count = 0;
    try {
        check_cuda(cuda_api().device_count(&count), "listing cards");
    } catch (const ComputeError& error) {
        throw ComputeError(fmt::format("{}; {}", error.what(), state_of_toolkit()));
    }
    std::vector<device::DeviceInfo> infos(count);
    for (int number = 0; number < count; ++number) infos[number] = describe(number, Card(number).compiler());
    return infos;
}

std::unique_ptr<device::Device> open_cuda(std::size_t number, int threads, device::KernelCache cache) {
    return std::make_unique<CudaDevice>(static_cast<int>(number), threads, std::move(cache));
}

}  // namespace concord::gpu
