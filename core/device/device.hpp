// What every back end offers. Code above this layer asks about abilities and never names a back end.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "core/base/errors.hpp"
#include "core/device/buffer.hpp"
#include "core/device/settings.hpp"
#include "core/device/shape.hpp"
#include "core/device/workers.hpp"

namespace concord::device {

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

/// What differs between two launches of one program.
struct Grid {
    std::size_t blocks = 1;
    /// The kernel reads it as Op::Turn.
    int turn = 0;
    /// The work-group that a GPU should use where the kernel leaves it a choice, or 0 for its usual one.
    int group_size = 0;
};

class Program {
public:
    virtual ~Program() = default;
    /// Runs blocks of work items, in no stated order, on the buffers in the order that they were declared. It need not
    /// wait for them: reading a buffer does.
    virtual void enqueue(Grid grid, std::span<Buffer* const> buffers) = 0;
    void launch(std::size_t blocks, std::span<Buffer* const> buffers) { enqueue({blocks}, buffers); }
};

/// A program with what it runs on.
struct Launch {
    std::shared_ptr<Program> program;
    std::size_t blocks = 1;
    std::vector<Buffer*> buffers;
    int group_size = 0;
};

struct LaunchOrder {
    /// A position in a list of launches.
    int launch;
    int turn = 0;

    bool operator==(const LaunchOrder&) const = default;
};

/// The first elements of a buffer.
struct Download {
    Buffer* buffer;
    std::size_t count;
};

/// Launches one after another, and then copies to the host. Whatever they read that is newer on the host goes first.
struct Commands {
    std::vector<Launch> launches;
    std::vector<LaunchOrder> orders;
    std::vector<Download> downloads;

    /// Adds a launch that runs once.
    void add(Launch launch);
    void start_downloads() const;
};

/// Commands that were recorded once. Only the contents of their buffers may change.
class Sequence {
public:
    virtual ~Sequence() = default;
    /// As Device::submit.
    virtual void replay() = 0;
};

/// One thread at a time uses a device. It outlives its programs and sequences.
class Device {
public:
    explicit Device(int threads, const Shape& shape = {}) : shape_(shape), workers_(threads) {}
    virtual ~Device() = default;

    virtual DeviceInfo info() const = 0;
    const Shape& shape() const { return shape_; }
    Settings& settings(Precision precision) { return settings_.at(static_cast<int>(precision)); }
    const Settings& settings(Precision precision) const { return settings_.at(static_cast<int>(precision)); }

    /// Takes a kernel as built. Throws ComputeError when the device cannot run it.
    virtual std::shared_ptr<Program> compile(const kernel::Kernel& kernel) = 0;

    /// Queues them without waiting. The first read of a download waits, once for all.
    virtual void submit(const Commands& commands);
    /// For many short launches that will be repeated. On a processor, a block of a given number keeps to one thread
    /// where it can, and so to one cache.
    virtual std::unique_ptr<Sequence> prepare(Commands commands);
    /// Until every launch so far has ended.
    virtual void wait() {}

    /// For a multicore device, another that gives the same numbers. Any thread may ask.
    virtual std::unique_ptr<Device> open_twin(int /*threads*/) const { return nullptr; }

    /// The CPU, for work that takes less time than a wait for this device. Null if there is none. It outlives this.
    Device* host() const { return host_; }
    void set_host(Device* host) { host_ = host; }

    /// The host's threads, for the work around kernels too.
    Workers& workers() { return workers_; }

protected:
    void set_shape(const Shape& shape) { shape_ = shape; }

private:
    Shape shape_;
    std::array<Settings, 2> settings_;
    Device* host_ = nullptr;
    Workers workers_;
};

/// Gives a device other settings, in both precisions, for as long as it lives.
class SettingsInUse {
public:
    SettingsInUse(Device& device, const Settings& settings)
        : device_(device),
          before_{std::exchange(device.settings(Precision::Single), settings),
                  std::exchange(device.settings(Precision::Double), settings)} {}
    SettingsInUse(const SettingsInUse&) = delete;
    SettingsInUse& operator=(const SettingsInUse&) = delete;
    ~SettingsInUse() { std::tie(device_.settings(Precision::Single), device_.settings(Precision::Double)) = before_; }

private:
    Device& device_;
    std::pair<Settings, Settings> before_;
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
    /// The same, but a driver is held by another process. Its crash or hang is then a ComputeError, after which the
    /// next `compile` starts afresh; and `stop`, which outlives the device, interrupts it.
    std::function<std::unique_ptr<Device>(const std::string& id, int threads, const std::atomic<bool>* stop)>
        open_isolated;
    /// Opens the device by which the one with this id is judged.
    std::function<std::unique_ptr<Device>(const std::string& id, int threads)> open_reference_device;
    /// A program that serves these devices from a process of its own: see isolated/server.hpp.
    std::filesystem::path server;
};

}  // namespace concord::device
