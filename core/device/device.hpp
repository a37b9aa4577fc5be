// What every back end offers. Code above this layer asks about abilities and never names a back end.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/base/errors.hpp"
#include "core/device/buffer.hpp"
#include "core/device/workers.hpp"

namespace concord::device {

enum class Precision { Single, Double };

inline kernel::Type real_type(Precision precision) {
    return precision == Precision::Single ? kernel::Type::Float32 : kernel::Type::Float64;
}
inline std::string to_string(Precision precision) {
    return precision == Precision::Single ? "single" : "double";
}

/// Nothing for any text but "single" and "double".
inline std::optional<Precision> precision_named(std::string_view name) {
    for (const Precision precision : {Precision::Single, Precision::Double}) {
        if (name == to_string(precision)) return precision;
    }
    return std::nullopt;
}

struct DeviceInfo {
    std::string id;
    std::string name;
    std::string driver;
    bool has_double = true;
    std::string platform;
    /// Tells apart devices of one name. Unlike the id, it stays when others come and go.
    std::string serial;
    /// 0 for a device that works in the host's.
    std::uint64_t memory_bytes = 0;
    /// It computes through someone else's driver, so its results are spot-checked.
    bool is_external = false;
    /// Something that each user of it should be told, or nothing.
    std::string notice;

    std::vector<Precision> precisions() const {
        return has_double ? std::vector{Precision::Single, Precision::Double} : std::vector{Precision::Single};
    }
    /// The one asked for, else the best that it has. Throws InputError for one that it lacks.
    Precision choose(std::optional<Precision> asked) const {
        if (asked == Precision::Double && !has_double)
            throw InputError(id + " has no double precision; choose single, or another device");
        return asked.value_or(precisions().back());
    }
};

class Program {
public:
    virtual ~Program() = default;
    /// Runs `blocks` blocks of work items, in no stated order, on the buffers in the order that they were declared.
    void launch(std::size_t blocks, std::span<Buffer* const> buffers) { launch_turn(0, blocks, buffers); }
    /// The kernel reads `turn` as Op::Turn.
    virtual void launch_turn(int turn, std::size_t blocks, std::span<Buffer* const> buffers) = 0;
};

/// A program with what it runs on, to be launched many times.
struct Launch {
    std::shared_ptr<Program> program;
    std::size_t blocks = 1;
    std::vector<Buffer*> buffers;
};

struct LaunchOrder {
    /// A position in a list of launches.
    int launch;
    int turn;
};

/// One thread at a time uses a device. It outlives its programs.
class Device {
public:
    explicit Device(int threads) : workers_(threads) {}
    virtual ~Device() = default;

    virtual DeviceInfo info() const = 0;
    /// The block size that runs fastest. Any smaller power of two works too.
    virtual int block_size(Precision precision) const = 0;
    /// How many work items it takes to fill a GPU. 1 for a processor, whose few threads any long work keeps busy.
    virtual std::size_t resident_items() const { return 1; }
    /// The largest block, a power of two, whose lanes can work as a group at little cost.
    virtual int group_size() const { return 1; }
    /// Takes a kernel as built. Throws ComputeError when the device cannot run it.
    virtual std::shared_ptr<Program> compile(const kernel::Kernel& kernel) = 0;

    /// Runs short launches one after another. It need not wait for them to end. On a processor, a block of a given
    /// number keeps to one thread where it can, and so to one cache.
    virtual void launch_all(std::span<const Launch> launches, std::span<const LaunchOrder> orders) {
        for (const auto [number, turn] : orders)
            launches[number].program->launch_turn(turn, launches[number].blocks, launches[number].buffers);
    }

    /// Whether small pieces of work do best on devices of their own, each with some of the threads.
    virtual bool has_twins() const { return false; }
    /// One that gives the same numbers, or null. Any thread may ask.
    virtual std::unique_ptr<Device> open_twin(int /*threads*/) const { return nullptr; }

    /// The host's threads, for the work around kernels too.
    Workers& workers() { return workers_; }

private:
    Workers workers_;
};

/// The devices of this machine, as the programs' entry points hand them to the core and the window.
struct DeviceCatalogue {
    struct Missing {
        std::string back_end;
        std::string reason;
    };
    struct Listing {
        std::vector<DeviceInfo> devices;
        std::vector<Missing> missing;
    };
    /// These two keep drivers out of this process. `describe` throws as `open` does.
    std::function<Listing()> list;
    std::function<DeviceInfo(const std::string& id)> describe;
    /// Throws InputError for an id that is not in the list. 0 threads means one for each core.
    std::function<std::unique_ptr<Device>(const std::string& id, int threads)> open;
    /// Opens the device by which the one with this id is judged.
    std::function<std::unique_ptr<Device>(const std::string& id, int threads)> open_judge;
    /// A program that serves these devices from a process of its own: see isolated/server.hpp.
    std::filesystem::path server;
};

}  // namespace concord::device
