#include "core/device/isolated/isolated_device.hpp"

#include <algorithm>
#include <utility>

#include "core/device/isolated/server.hpp"

namespace concord::device {

/// One life of the child.
class IsolatedDevice::Session {
public:
    Session(const std::filesystem::path& server, std::shared_ptr<Patience> patience)
        : child_(server, std::string(serve_argument)), patience_(std::move(patience)) {}

    bool is_alive() const { return child_.is_running(); }
    int new_buffer() { return buffers_made_++; }
    /// The child hears of it with the next request, since a destructor cannot wait.
    void release(int buffer) { released_.push_back(buffer); }

    template <typename... Values>
    Packet ask(Request request, const Values&... values) {
        if (!released_.empty()) exchange(Packet::of(Request::Release, std::exchange(released_, {})).bytes, *patience_);
        try {
            return exchange(Packet::of(request, values...).bytes, *patience_);
        } catch (const ComputeError&) {
            // After a fault in a kernel, a driver may refuse all further work of the process.
            if (request != Request::Compile) child_.end();
            throw;
        }
    }

    Packet exchange(const std::string& request, Patience& patience) {
        Packet reply;
        reply.bytes = child_.exchange(request, patience);
        switch (reply.take<Reply>()) {
            case Reply::Done: return reply;
            case Reply::BadInput: throw InputError(reply.take<std::string>());
            case Reply::NoMemory: throw OutOfMemory(reply.take<std::string>());
            default: throw ComputeError(reply.take<std::string>());
        }
    }

private:
    ChildProcess child_;
    std::shared_ptr<Patience> patience_;
    int buffers_made_ = 0;
    std::vector<int> released_;
};

namespace {

using Session = IsolatedDevice::Session;

/// Waking the driver of a node with several cards takes many seconds, however quick its work is.
constexpr double least_opening_seconds = 30;

class IsolatedCopy : public DeviceCopy {
public:
    IsolatedCopy(std::shared_ptr<Session> session, kernel::Type type)
        : session_(std::move(session)), type_(type), number_(session_->new_buffer()) {}
    IsolatedCopy(const IsolatedCopy&) = delete;
    IsolatedCopy& operator=(const IsolatedCopy&) = delete;
    ~IsolatedCopy() override { session_->release(number_); }

    int number() const { return number_; }

    void reserve(std::size_t bytes) override { session_->ask(Request::Reserve, number_, type_, bytes); }
    void upload(std::span<const std::byte> bytes) override { session_->ask(Request::Upload, number_, bytes); }
    void download(std::span<std::byte> bytes) override {
        const auto received = session_->ask(Request::Download, number_).take<std::vector<std::byte>>();
        std::copy_n(received.begin(), std::min(received.size(), bytes.size()), bytes.begin());
    }

private:
    std::shared_ptr<Session> session_;
    kernel::Type type_;
    int number_;
};

class IsolatedProgram : public Program {
public:
    IsolatedProgram(std::shared_ptr<Session> session, const kernel::Kernel& kernel)
        : session_(std::move(session)),
          slots_(kernel.buffers),
          number_(session_->ask(Request::Compile, kernel).take<std::size_t>()) {}

    void launch_turn(int turn, std::size_t blocks, std::span<Buffer* const> buffers) override {
        std::vector<int> numbers(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i)
            numbers[i] = buffers[i]->on_device<IsolatedCopy>(slots_[i].written, session_, slots_[i].type).number();
        session_->ask(Request::Launch, number_, turn, blocks, numbers);
    }

private:
    std::shared_ptr<Session> session_;
    std::vector<kernel::BufferSlot> slots_;
    std::size_t number_;
};

}  // namespace

std::vector<DeviceInfo> list_isolated(const std::filesystem::path& server, const std::string& back_end) {
    Session session(server, std::make_shared<Patience>(Patience{least_opening_seconds}));
    return session.ask(Request::List, back_end).take<std::vector<DeviceInfo>>();
}

IsolatedDevice::IsolatedDevice(std::filesystem::path server, std::string id, int threads, Patience patience)
    : Device(1),
      server_(std::move(server)),
      id_(std::move(id)),
      threads_(threads),
      patience_(std::make_shared<Patience>(patience)) {
    start();
}

void IsolatedDevice::start() {
    auto session = std::make_shared<Session>(server_, patience_);
    Patience opening{std::max(patience_->seconds, least_opening_seconds), 0, patience_->stop};
    abilities_ = session->exchange(Packet::of(Request::Open, id_, threads_).bytes, opening).take<Abilities>();
    session_ = std::move(session);
}

std::shared_ptr<Program> IsolatedDevice::compile(const kernel::Kernel& kernel) {
    try {
        if (!session_->is_alive()) start();
    } catch (const InputError& gone) {
        throw ComputeError(gone.what());  // it was there before, so this is no mistake of the user's
    }
    restart_clock();
    auto program = std::make_shared<IsolatedProgram>(session_, kernel);
    restart_clock();
    return program;
}

}  // namespace concord::device
