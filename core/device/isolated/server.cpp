#include "core/device/isolated/server.hpp"

#include <map>

#include "core/device/isolated/protocol.hpp"
#include "core/platform/child_process.hpp"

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

}  // namespace

void serve(const Drivers& drivers) {
    Server server(drivers);
    serve_requests([&](std::string bytes) {
        Packet request;
        request.bytes = std::move(bytes);
        return server.answer(request).bytes;
    });
}

}  // namespace concord::device
