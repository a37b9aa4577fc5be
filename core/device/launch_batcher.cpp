#include "core/device/launch_batcher.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "core/device/joined_commands.hpp"
#include "core/device/kernel_cache.hpp"
#include "core/kernel/passes.hpp"

namespace concord::device {

/// To compile a program, or else to run commands.
struct LaunchBatcher::Request {
    const BatchedProgram* program = nullptr;
    const Commands* commands = nullptr;
    /// Requests of one pattern are served together.
    std::vector<std::intptr_t> pattern;
    std::promise<void> served;
};

/// Only names a kernel, so that it outlasts a device that is lost and started afresh.
class LaunchBatcher::BatchedProgram : public Program, public std::enable_shared_from_this<BatchedProgram> {
public:
    BatchedProgram(LaunchBatcher& batcher, kernel::Kernel its_kernel)
        : kernel(std::move(its_kernel)), batcher_(batcher) {}

    void enqueue(Grid grid, std::span<Buffer* const> buffers) override {
        Commands commands{{{shared_from_this(), grid.blocks, {buffers.begin(), buffers.end()}, grid.group_size}},
                          {{0, grid.turn}}};
        for (std::size_t b = 0; b < buffers.size(); ++b) {
            if (kernel.buffers[b].written) commands.downloads.push_back({buffers[b], buffers[b]->size()});
        }
        Request request{.commands = &commands, .pattern = pattern_of(commands)};
        batcher_.wait_for(request);
    }

    const kernel::Kernel kernel;
    std::atomic<bool> is_compiled = false;

private:
    LaunchBatcher& batcher_;
};

/// It holds copies of the device's answers, since only the serving thread may ask.
class LaunchBatcher::BatchedDevice : public Device {
public:
    BatchedDevice(LaunchBatcher& batcher, const Device& device, std::size_t members)
        : Device(1),
          batcher_(batcher),
          info_(device.info()),
          own_host_(device.host() == nullptr ? nullptr : device.host()->open_twin(1)) {
        Shape share = device.shape();
        share.resident_items = std::max<std::size_t>(share.resident_items / members, 1);
        share.largest_buffer /= members;
        set_shape(share);
        set_host(own_host_.get());
        for (const Precision precision : {Precision::Single, Precision::Double})
            settings(precision) = device.settings(precision);
    }

    DeviceInfo info() const override { return info_; }
    std::shared_ptr<Program> compile(const kernel::Kernel& kernel) override { return batcher_.compile(kernel); }

    void submit(const Commands& commands) override {
        Request request{.commands = &commands, .pattern = pattern_of(commands)};
        batcher_.wait_for(request);
    }

private:
    LaunchBatcher& batcher_;
    DeviceInfo info_;
    std::unique_ptr<Device> own_host_;
};

LaunchBatcher::LaunchBatcher(Device& device) : device_(device) {}
LaunchBatcher::~LaunchBatcher() = default;

std::unique_ptr<Device> LaunchBatcher::open_member(std::size_t members) {
    return std::make_unique<BatchedDevice>(*this, device_, members);
}

std::shared_ptr<Program> LaunchBatcher::compile(const kernel::Kernel& kernel) {
    const std::string key = hash_of(kernel);
    std::unique_lock lock(mutex_);
    std::shared_ptr<BatchedProgram>& program = programs_[key];
    if (!program) program = std::make_shared<BatchedProgram>(*this, kernel);
    lock.unlock();
    if (!program->is_compiled) {
        Request request{.program = program.get(), .pattern = {reinterpret_cast<std::intptr_t>(program.get())}};
        wait_for(request);
        program->is_compiled = true;
    }
    return program;
}

void LaunchBatcher::wait_for(Request& request) {
    std::future<void> served = request.served.get_future();
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(&request);
        if (waiting_.size() == active_) all_waiting_.notify_one();
    }
    served.get();
}

const std::shared_ptr<Program>& LaunchBatcher::joined(const BatchedProgram& program) {
    std::shared_ptr<Program>& compiled = joined_programs_[&program];
    if (!compiled) compiled = device_.compile(kernel::join_launches(program.kernel));
    return compiled;
}

std::exception_ptr LaunchBatcher::perform(std::span<Request* const> alike) {
    try {
        if (alike[0]->program != nullptr) {
            joined(*alike[0]->program);
            return nullptr;
        }
        std::vector<JoinedCommands::Step> steps;
        for (const Launch& launch : alike[0]->commands->launches) {
            const auto& program = static_cast<const BatchedProgram&>(*launch.program);
            steps.push_back({joined(program), program.kernel.buffers});
        }
        std::vector<const Commands*> parts(alike.size());
        std::ranges::transform(alike, parts.begin(), &Request::commands);
        std::unique_ptr<JoinedCommands>& commands = joined_commands_[alike[0]->pattern];
        if (!commands) commands = std::make_unique<JoinedCommands>();
        commands->run(device_, steps, parts);
        return nullptr;
    } catch (...) {
        // The device may be lost, and all that was on it.
        joined_commands_.clear();
        joined_programs_.clear();
        return std::current_exception();
    }
}

void LaunchBatcher::serve(std::vector<Request*> requests) {
    while (!requests.empty()) {
        const Request& first = *requests.back();
        const auto alike =
            std::ranges::partition(requests, [&](const Request* other) { return other->pattern != first.pattern; });
        const std::vector<Request*> group(alike.begin(), alike.end());
        requests.erase(alike.begin(), alike.end());
        const std::exception_ptr common = perform(group);
        // One member's work may have ruined the launch for all, so each then has one of its own.
        const bool tries_each = common && group.size() > 1 && first.commands != nullptr;
        for (Request* request : group) {
            const std::exception_ptr error = tries_each ? perform({&request, 1}) : common;
            // The request is gone as soon as its thread wakes.
            std::promise<void> served = std::move(request->served);
            error ? served.set_exception(error) : served.set_value();
        }
    }
}

void LaunchBatcher::run(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto take_part = [&](std::size_t member) {
        const auto leave = [](LaunchBatcher* batcher) {
            const std::scoped_lock lock(batcher->mutex_);
            if (batcher->waiting_.size() == --batcher->active_) batcher->all_waiting_.notify_one();
        };
        const std::unique_ptr<LaunchBatcher, decltype(leave)> leaves_at_end(this, leave);
        work(member);
    };
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    std::unique_lock lock(mutex_);
    bool has_all = true;
    try {
        for (; active_ < count; ++active_) threads.push_back(std::async(std::launch::async, take_part, active_));
    } catch (const std::system_error&) {
        has_all = false;  // those that did start must still be served
    }
    for (;;) {
        all_waiting_.wait(lock, [&] { return waiting_.size() == active_; });
        if (active_ == 0) break;
        std::vector<Request*> requests = std::exchange(waiting_, {});
        lock.unlock();
        serve(std::move(requests));
        lock.lock();
    }
    lock.unlock();
    if (!has_all)
        throw ComputeError("the system refused a thread for each member of the population; use the cpu device");
    for (std::future<void>& thread : threads) thread.get();
}

}  // namespace concord::device
