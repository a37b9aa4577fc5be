#include "core/device/isolated/isolated_device.hpp"

#include <algorithm>
#include <utility>

#include "core/device/isolated/server.hpp"
#include "core/device/kernel_cache.hpp"

namespace concord::device {

/// One life of the child. Commands wait here until an answer is needed, so that many cost one exchange.
class IsolatedDevice::Session {
public:
    Session(const std::filesystem::path& server, std::shared_ptr<Timeout> timeout)
        : child_(server, std::string(serve_argument)), timeout_(std::move(timeout)) {}

    bool is_alive() const { return child_.is_running(); }
    /// For a buffer or a sequence.
    int new_number() { return numbers_given_++; }

    template <typename... Values>
    void queue(const Values&... values) {
        (outbox_.put(values), ...);
    }

    void download(int buffer, std::span<std::byte> bytes) {
        queue(Command::Download, buffer, bytes.size());
        downloads_.emplace_back(buffer, bytes);
    }

    void release(int number) {
        queue(Command::Release, number);
        for (auto& [buffer, bytes] : downloads_) bytes = buffer == number ? std::span<std::byte>{} : bytes;
    }

    /// Has the child do all that is queued, if that is at least so many bytes.
    void flush(std::size_t least_bytes = 1) {
        if (outbox_.bytes.size() < least_bytes && is_alive()) return;
        const auto downloads = std::exchange(downloads_, {});
        queue(Command::End);
        try {
            Packet reply = exchange(Packet::of(Request::Run).bytes + std::exchange(outbox_.bytes, {}), *timeout_);
            for (const auto& [buffer, bytes] : downloads) {
                const auto received = reply.take<std::vector<std::byte>>();
                std::copy_n(received.begin(), std::min(received.size(), bytes.size()), bytes.begin());
            }
        } catch (const ComputeError&) {
            // After a fault in a kernel, a driver may refuse all further work of the process.
            child_.end();
            throw;
        }
    }

    /// Stop is heard at once, since a compiler cannot be interrupted and may take minutes.
    std::size_t compile(const kernel::Kernel& kernel) {
        flush();
        Timeout own = *timeout_;
        own.stop_seconds = 0;
        return exchange(Packet::of(Request::Compile, kernel).bytes, own).take<std::size_t>();
    }

    Packet exchange(const std::string& request, Timeout& timeout) {
        Packet reply;
        reply.bytes = child_.exchange(request, timeout);
        switch (reply.take<Reply>()) {
            case Reply::Done: return reply;
            case Reply::BadInput: throw InputError(reply.take<std::string>());
            case Reply::NoMemory: throw OutOfMemory(reply.take<std::string>());
            default: throw ComputeError(reply.take<std::string>());
        }
    }

private:
    ChildProcess child_;
    std::shared_ptr<Timeout> timeout_;
    int numbers_given_ = 0;
    Packet outbox_;
    std::vector<std::pair<int, std::span<std::byte>>> downloads_;
};

namespace {

using Session = IsolatedDevice::Session;

/// Waking the driver of a node with several cards takes many seconds, however quick its work is.
constexpr double least_opening_seconds = 30;
constexpr std::size_t outbox_bytes = 1 << 24;

class IsolatedCopy : public DeviceCopy {
public:
    IsolatedCopy(std::shared_ptr<Session> session, kernel::Type type)
        : session_(std::move(session)), type_(type), number_(session_->new_number()) {}
    IsolatedCopy(const IsolatedCopy&) = delete;
    IsolatedCopy& operator=(const IsolatedCopy&) = delete;
    ~IsolatedCopy() override { session_->release(number_); }

    int number() const { return number_; }

    void reserve(std::size_t bytes) override { session_->queue(Command::Reserve, number_, type_, bytes); }
    void upload(std::span<const std::byte> bytes) override {
        session_->queue(Command::Upload, number_, bytes);
        session_->flush(outbox_bytes);
    }
    void download(std::span<std::byte> bytes) override { session_->download(number_, bytes); }
    void finish_download() override { session_->flush(); }

private:
    std::shared_ptr<Session> session_;
    kernel::Type type_;
    int number_;
};

class IsolatedProgram : public Program {
public:
    IsolatedProgram(std::shared_ptr<Session> session, const kernel::Kernel& kernel)
        : session_(std::move(session)), slots_(kernel.buffers), number_(session_->compile(kernel)) {}

    void enqueue(Grid grid, std::span<Buffer* const> buffers) override {
        session_->queue(Command::Launch, number_, grid, bind(buffers));
    }

    /// Brings the child's copies up to date, and gives their numbers.
    std::vector<int> bind(std::span<Buffer* const> buffers) const {
        std::vector<int> numbers(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            numbers[i] = buffers[i]->on_device<IsolatedCopy>(slots_[i].written, session_, slots_[i].type).number();
        return numbers;
    }

    std::size_t number() const { return number_; }
    const std::shared_ptr<Session>& session() const { return session_; }

private:
    std::shared_ptr<Session> session_;
    std::vector<kernel::BufferSlot> slots_;
    std::size_t number_;
};

/// The child prepares it on its own device.
class IsolatedSequence : public Sequence {
public:
    explicit IsolatedSequence(Commands commands)
        : commands_(std::move(commands)),
          session_(program_of(commands_.launches.at(0)).session()),
          number_(session_->new_number()) {
        std::vector<std::vector<int>> buffers;
        buffers.reserve(commands_.launches.size());
        for (const Launch& launch : commands_.launches) buffers.push_back(program_of(launch).bind(launch.buffers));
        session_->queue(Command::Prepare, number_, commands_.orders, buffers.size());
        for (std::size_t k = 0; k < buffers.size(); ++k) {
            const Launch& launch = commands_.launches[k];
            session_->queue(program_of(launch).number(), Grid{launch.blocks, 0, launch.group_size}, buffers[k]);
        }
    }
    IsolatedSequence(const IsolatedSequence&) = delete;
    IsolatedSequence& operator=(const IsolatedSequence&) = delete;
    ~IsolatedSequence() override { session_->release(number_); }

    void replay() override {
        for (const Launch& launch : commands_.launches) program_of(launch).bind(launch.buffers);
        session_->queue(Command::Replay, number_);
        commands_.start_downloads();
    }

private:
    static const IsolatedProgram& program_of(const Launch& launch) {
        return static_cast<const IsolatedProgram&>(*launch.program);
    }

    Commands commands_;
    std::shared_ptr<Session> session_;
    int number_;
};

}  // namespace

std::vector<DeviceInfo> list_isolated(const std::filesystem::path& server, const std::string& back_end) {
    Session session(server, nullptr);
    Timeout timeout{least_opening_seconds};
    return session.exchange(Packet::of(Request::List, back_end).bytes, timeout).take<std::vector<DeviceInfo>>();
}

IsolatedDevice::IsolatedDevice(std::filesystem::path server, std::string id, int threads, Timeout timeout,
                               int own_threads)
    : Device(own_threads),
      server_(std::move(server)),
      id_(std::move(id)),
      threads_(threads),
      timeout_(std::make_shared<Timeout>(timeout)) {
    start();
}

void IsolatedDevice::start() {
    auto session = std::make_shared<Session>(server_, timeout_);
    Timeout opening{std::max(timeout_->seconds, least_opening_seconds), 0, timeout_->stop};
    const auto abilities = session->exchange(Packet::of(Request::Open, id_, threads_).bytes, opening).take<Abilities>();
    info_ = abilities.info;
    set_shape(abilities.shape);
    programs_.clear();
    session_ = std::move(session);
}

std::shared_ptr<Program> IsolatedDevice::compile(const kernel::Kernel& kernel) {
    try {
        if (!session_->is_alive()) start();
    } catch (const InputError& gone) {
        throw ComputeError(gone.what());  // it was there before, so this is no mistake of the user's
    }
    restart_clock();
    std::shared_ptr<Program>& program = programs_[hash_of(kernel)];
    if (!program) program = std::make_shared<IsolatedProgram>(session_, kernel);
    restart_clock();
    return program;
}

std::unique_ptr<Sequence> IsolatedDevice::prepare(Commands commands) {
    return std::make_unique<IsolatedSequence>(std::move(commands));
}

void IsolatedDevice::wait() {
    session_->flush();
}

}  // namespace concord::device
