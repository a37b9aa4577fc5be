#include "core/device/cpu/cpu_device.hpp"

#include <fmt/core.h>

#include <map>

#include "core/base/text.hpp"
#include "core/device/cpu/jit.hpp"
#include "core/device/cpu/llvm_printer.hpp"
#include "core/device/cpu/team.hpp"
#include "core/kernel/passes.hpp"

namespace concord::device {
namespace {

class CpuProgram : public Program {
public:
    CpuProgram(KernelFunction function, std::vector<kernel::BufferSlot> slots, Workers& workers)
        : function_(function), slots_(std::move(slots)), workers_(workers) {}

    void launch_turn(int turn, std::size_t blocks, std::span<Buffer* const> buffers) override {
        const BoundKernel bound = bind(blocks, buffers);
        workers_.for_ranges(blocks, 1, [&](std::size_t begin, std::size_t end) { bound.run(begin, end, turn); });
    }

    BoundKernel bind(std::size_t blocks, std::span<Buffer* const> buffers) const {
        BoundKernel bound{function_, blocks, {}, slots_};
        bound.memory.resize(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            bound.memory[i] = buffers[i]->on_host(slots_[i].written).data();
        return bound;
    }

private:
    KernelFunction function_;
    std::vector<kernel::BufferSlot> slots_;
    Workers& workers_;
};

DeviceInfo describe(const HostProcessor& host) {
    return {"cpu", fmt::format("CPU ({}, {}-bit vectors)", host.name, host.vector_bits), llvm_version()};
}

class CpuDevice : public Device {
public:
    CpuDevice(int threads, KernelCache cache) : Device(threads), cache_(std::move(cache)) {}

    DeviceInfo info() const override { return describe(host_); }

    /// Two registers a value: while one waits for a result, the other keeps the processor busy.
    int block_size(Precision precision) const override {
        return 2 * host_.vector_bits / kernel::bits_of(real_type(precision));
    }

    int group_size() const override { return block_size(Precision::Single); }

    bool has_twins() const override { return true; }
    std::unique_ptr<Device> open_twin(int threads) const override { return open_cpu(threads, cache_); }

    std::shared_ptr<Program> compile(const kernel::Kernel& kernel) override {
        std::shared_ptr<Program>& program = programs_[hash_of(kernel)];
        if (program) return program;
        const kernel::Kernel optimized = kernel::optimize(kernel, kernel::Expansion::HotFunctions);
        const std::string source = print_llvm(optimized, host_.vector_bits);
        const std::string key = content_hash(source + host_.name + host_.features + compiler_identity());
        KernelFunction& function = loaded_[key];
        if (function == nullptr) {
            if (!jit_) jit_ = std::make_unique<Jit>();
            const std::string symbol = "kernel_" + key;
            std::optional<std::string> object = cache_.find(key);
            if (!object) {
                object = compile_object(replace_all(source, "@kernel(", "@" + symbol + "("), host_);
                cache_.store(key, *object);
            }
            function = jit_->load(*object, symbol);
        }
        return program = std::make_shared<CpuProgram>(function, optimized.buffers, workers());
    }

    void launch_all(std::span<const Launch> launches, std::span<const LaunchOrder> orders) override {
        std::vector<BoundKernel> kernels;
        kernels.reserve(launches.size());
        for (const Launch& launch : launches)
            kernels.push_back(static_cast<const CpuProgram&>(*launch.program).bind(launch.blocks, launch.buffers));
        run_as_team(kernels, orders, workers());
    }

private:
    HostProcessor host_ = host_processor();
    KernelCache cache_;
    std::unique_ptr<Jit> jit_;
    std::map<std::string, KernelFunction> loaded_;
    /// Saves the passes, which take longer than a small fit.
    std::map<std::string, std::shared_ptr<Program>> programs_;
};

}  // namespace

DeviceInfo cpu_info() {
    return describe(host_processor());
}

std::unique_ptr<Device> open_cpu(int threads, KernelCache cache) {
    return std::make_unique<CpuDevice>(threads, std::move(cache));
}

}  // namespace concord::device
