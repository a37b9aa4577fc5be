#include "core/device/isolated/server.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <thread>

#include "core/device/isolated/protocol.hpp"

namespace concord::device {
namespace {

class Server {
public:
    explicit Server(const Drivers& drivers) : drivers_(drivers) {}

    Packet answer(Packet& request) {
        try {
            return perform(request);
        } catch (const InputError& error) {
            return Packet::of(Reply::BadInput, std::string(error.what()));
        } catch (const OutOfMemory& error) {
            return Packet::of(Reply::NoMemory, std::string(error.what()));
        } catch (const std::exception& error) {
            return Packet::of(Reply::Failed, std::string(error.what()));
        }
    }

private:
    Buffer& buffer(Packet& request) { return buffers_.at(request.take<int>()); }

    Packet perform(Packet& request) {
        switch (request.take<Request>()) {
            case Request::List: return Packet::of(Reply::Done, drivers_.list(request.take<std::string>()));
            case Request::Open: {
                const auto id = request.take<std::string>();
                device_ = drivers_.open(id, request.take<int>());
                return Packet::of(Reply::Done, Abilities{device_->info(), device_->shape()});
            }
            case Request::Compile:
                programs_.push_back(device_->compile(request.take<kernel::Kernel>()));
                return Packet::of(Reply::Done, programs_.size() - 1);
            default: return run_commands(request);
        }
    }

    Packet run_commands(Packet& request) {
        std::vector<Download> downloads;
        std::vector<int> released;
        for (auto command = request.take<Command>(); command != Command::End; command = request.take<Command>()) {
            if (command == Command::Download) {
                Buffer& source = buffer(request);
                downloads.push_back({&source, request.take<std::size_t>() / source.element_bytes()});
                source.start_download(downloads.back().count);
            } else if (command == Command::Release) {
                released.push_back(request.take<int>());
            } else {
                run_command(command, request);
            }
        }
        device_->wait();
        Packet reply = Packet::of(Reply::Done);
        for (const auto [source, count] : downloads) reply.put(source->front_on_host(count));
        for (const int number : released) {
            buffers_.erase(number);
            sequences_.erase(number);
        }
        return reply;
    }

    std::pair<Launch, int> take_launch(Packet& request) {
        Launch launch{programs_.at(request.take<std::size_t>())};
        const auto grid = request.take<Grid>();
        std::tie(launch.blocks, launch.group_size) = std::pair{grid.blocks, grid.group_size};
        for (const int number : request.take<std::vector<int>>()) launch.buffers.push_back(&buffers_.at(number));
        return {std::move(launch), grid.turn};
    }

    void run_command(Command command, Packet& request) {
        switch (command) {
            case Command::Reserve: {
                const auto number = request.take<int>();
                Buffer& reserved = buffers_.try_emplace(number, request.take<kernel::Type>()).first->second;
                return reserved.resize_blank(request.take<std::size_t>() / reserved.element_bytes());
            }
            case Command::Upload: {
                Buffer& target = buffer(request);
                return target.assign_bytes(request.take<std::vector<std::byte>>());
            }
            case Command::Launch: {
                const auto [launch, turn] = take_launch(request);
                return launch.program->enqueue({launch.blocks, turn, launch.group_size}, launch.buffers);
            }
            case Command::Prepare: {
                const auto number = request.take<int>();
                Commands commands{.orders = request.take<std::vector<LaunchOrder>>()};
                commands.launches.resize(request.take<std::size_t>());
                for (Launch& launch : commands.launches) launch = take_launch(request).first;
                sequences_[number] = device_->prepare(std::move(commands));
                return;
            }
            default: return sequences_.at(request.take<int>())->replay();
        }
    }

    const Drivers& drivers_;
    std::unique_ptr<Device> device_;
    std::vector<std::shared_ptr<Program>> programs_;
    std::map<int, Buffer> buffers_;
    std::map<int, std::unique_ptr<Sequence>> sequences_;
};

/// Calls `transfer` until all the bytes have gone through. Without the parent there is nothing left to do.
template <typename Transfer, typename Byte>
void transfer_all(Transfer transfer, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t count = transfer(child_socket, bytes, size, MSG_NOSIGNAL);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) _exit(0);
        bytes += count;
        size -= count;
    }
}

/// Even a hung driver must not outlive the parent.
void end_with_parent() {
    std::thread([] {
        pollfd watched{child_socket, 0, 0};  // a hang-up is always reported
        while (poll(&watched, 1, -1) <= 0) {
        }
        _exit(0);
    }).detach();
}

}  // namespace

void serve(const Drivers& drivers) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    end_with_parent();
    Server server(drivers);
    for (;;) {
        std::uint64_t size = 0;
        transfer_all(recv, reinterpret_cast<char*>(&size), sizeof size);
        Packet request;
        request.bytes.resize(size);
        transfer_all(recv, request.bytes.data(), size);
        const std::string reply = Packet::of(server.answer(request).bytes).bytes;
        transfer_all(send, reply.data(), reply.size());
    }
}

}  // namespace concord::device
