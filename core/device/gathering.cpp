#include "core/device/gathering.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <utility>

#include "core/device/kernel_cache.hpp"
#include "core/kernel/passes.hpp"

namespace concord::device {

/// To compile a kernel, or else to launch a program.
struct Gathering::Request {
    const kernel::Kernel* kernel = nullptr;
    std::string key;
    std::shared_ptr<JoinedProgram> program;
    std::size_t blocks = 0;
    std::span<Buffer* const> buffers;
    std::promise<void> served;
};

class Gathering::JoinedProgram : public Program, public std::enable_shared_from_this<JoinedProgram> {
public:
    JoinedProgram(Gathering& gathering, const kernel::Kernel& kernel)
        : gathering_(gathering),
          program_(gathering.device_.compile(kernel::join_launches(kernel))),
          slots_(kernel.buffers) {
        for (const kernel::BufferSlot slot : slots_) joined_.emplace_back(slot.type);
        joined_.emplace_back(kernel::Type::Int32);
    }

    void launch_turn(int /*turn*/, std::size_t blocks, std::span<Buffer* const> buffers) override {
        Request request{.program = shared_from_this(), .blocks = blocks, .buffers = buffers};
        gathering_.wait_for(request);
    }

    void launch_together(std::span<Request* const> requests) {
        std::vector<int> table;
        std::vector<int> ends(slots_.size());
        std::size_t blocks = 0;
        for (const Request* request : requests) {
            for (std::size_t block = 0; block < request->blocks; ++block, ++blocks) {
                table.push_back(static_cast<int>(block));
                table.insert(table.end(), ends.begin(), ends.end());
            }
            for (std::size_t b = 0; b < ends.size(); ++b) ends[b] += static_cast<int>(request->buffers[b]->size());
        }
        joined_.back().assign(table);
        for (std::size_t b = 0; b < slots_.size(); ++b) {
            joined_[b].resize_blank(ends[b]);
            if (slots_[b].written) continue;
            auto next = joined_[b].on_host(true).begin();
            for (const Request* request : requests)
                next = std::ranges::copy(request->buffers[b]->on_host(false), next).out;
        }
        std::vector<Buffer*> buffers;
        buffers.reserve(joined_.size());
        for (Buffer& buffer : joined_) buffers.push_back(&buffer);
        program_->launch(blocks, buffers);
        for (std::size_t b = 0; b < slots_.size(); ++b) {
            if (!slots_[b].written) continue;
            auto next = joined_[b].on_host(false).begin();
            for (const Request* request : requests) {
                const std::span<std::byte> own = request->buffers[b]->on_host(true);
                next = std::ranges::copy_n(next, std::ssize(own), own.begin()).in;
            }
        }
    }

private:
    Gathering& gathering_;
    std::shared_ptr<Program> program_;
    std::vector<kernel::BufferSlot> slots_;
    /// Each slot's buffers end to end, and then the table of blocks.
    std::deque<Buffer> joined_;
};

/// It holds copies of the device's answers, since only the serving thread may ask.
class Gathering::Seat : public Device {
public:
    Seat(Gathering& gathering, const Device& device, std::size_t seats)
        : Device(1),
          gathering_(gathering),
          info_(device.info()),
          block_sizes_{device.block_size(Precision::Single), device.block_size(Precision::Double)},
          resident_items_(std::max<std::size_t>(device.resident_items() / seats, 1)) {}

    DeviceInfo info() const override { return info_; }
    int block_size(Precision precision) const override { return block_sizes_.at(static_cast<int>(precision)); }
    std::size_t resident_items() const override { return resident_items_; }

    std::shared_ptr<Program> compile(const kernel::Kernel& kernel) override {
        Request request{.kernel = &kernel, .key = hash_of(kernel)};
        gathering_.wait_for(request);
        return request.program;
    }

private:
    Gathering& gathering_;
    DeviceInfo info_;
    std::array<int, 2> block_sizes_;
    std::size_t resident_items_;
};

Gathering::Gathering(Device& device) : device_(device) {}
Gathering::~Gathering() = default;

std::unique_ptr<Device> Gathering::open_seat(std::size_t seats) {
    return std::make_unique<Seat>(*this, device_, seats);
}

void Gathering::wait_for(Request& request) {
    std::future<void> served = request.served.get_future();
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(&request);
        if (waiting_.size() == active_) all_waiting_.notify_one();
    }
    served.get();
}

void Gathering::serve(std::vector<Request*> requests) {
    while (!requests.empty()) {
        const Request& first = *requests.back();
        const auto alike = std::ranges::partition(
            requests, [&](const Request* other) { return other->program != first.program || other->key != first.key; });
        const std::vector<Request*> group(alike.begin(), alike.end());
        requests.erase(alike.begin(), alike.end());
        std::exception_ptr error;
        try {
            if (first.kernel == nullptr) {
                first.program->launch_together(group);
            } else {
                std::shared_ptr<JoinedProgram>& program = programs_[first.key];
                if (!program) program = std::make_shared<JoinedProgram>(*this, *first.kernel);
                for (Request* request : group) request->program = program;
            }
        } catch (...) {
            error = std::current_exception();
        }
        for (Request* request : group) {
            // The request is gone as soon as its thread wakes.
            std::promise<void> served = std::move(request->served);
            error ? served.set_exception(error) : served.set_value();
        }
    }
}

void Gathering::run(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto sit = [&](std::size_t seat) {
        const auto leave = [](Gathering* gathering) {
            const std::scoped_lock lock(gathering->mutex_);
            if (gathering->waiting_.size() == --gathering->active_) gathering->all_waiting_.notify_one();
        };
        const std::unique_ptr<Gathering, decltype(leave)> leaves_at_end(this, leave);
        work(seat);
    };
    std::vector<std::future<void>> threads;
    threads.reserve(count);
    std::unique_lock lock(mutex_);
    bool has_all = true;
    try {
        for (; active_ < count; ++active_) threads.push_back(std::async(std::launch::async, sit, active_));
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
