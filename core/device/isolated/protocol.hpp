// What a device's process and its parent say to each other. Both are one build of Concord, so values go as their bytes.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/device/device.hpp"

namespace concord::device {

// clang-format off
enum class Request : std::uint8_t {
    List,      // a back end's name → DeviceInfos
    Open,      // id, threads → Abilities
    Compile,   // Kernel → the program's number
    Run,       // Commands, up to an End → the bytes of each Download, once the device has finished
};

/// These have no reply, so the parent sends many at once.
enum class Command : std::uint8_t {
    Reserve,   // buffer's number, type, bytes
    Upload,    // buffer's number, bytes
    Download,  // buffer's number, how many bytes
    Launch,    // program's number, Grid, buffers' numbers
    Prepare,   // sequence's number, LaunchOrders, how many launches, and each as for Launch
    Replay,    // sequence's number
    Release,   // the number of a buffer or a sequence
    End,
};
// clang-format on

/// Starts a reply. Any but Done is followed by the error's text.
enum class Reply : std::uint8_t { Done, BadInput, NoMemory, Failed };

struct Abilities {
    DeviceInfo info;
    Shape shape;
};

/// Values are taken out in the order that they were put in.
class Packet {
public:
    template <typename... Values>
    static Packet of(const Values&... values) {
        Packet packet;
        (packet.put(values), ...);
        return packet;
    }

    template <typename Value>
    void put(const Value& value) {
        if constexpr (requires { value.begin(); }) {
            put(value.size());
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
            } else {
                for (const auto& element : value) put(element);
            }
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else {
            std::apply([&](const auto&... field) { (put(field), ...); }, fields(value));
        }
    }

    template <typename Value>
    Value take() {
        Value value{};
        take_into(value);
        return value;
    }

    std::string bytes;

private:
    template <typename Value>
    static auto fields(Value& value) {
        if constexpr (std::is_convertible_v<Value, kernel::Kernel>) {
            auto& [block_size, is_exact, shared, buffers, tables, code, subgroup_size] = value;
            return std::tie(block_size, is_exact, shared, buffers, tables, code, subgroup_size);
        } else if constexpr (std::is_convertible_v<Value, DeviceInfo>) {
            auto& [id, name, driver, has_double, platform, serial, memory_bytes, is_external, notice] = value;
            return std::tie(id, name, driver, has_double, platform, serial, memory_bytes, is_external, notice);
        } else {
            auto& [info, shape] = value;
            return std::tie(info, shape);
        }
    }

    template <typename Value>
    void take_into(Value& value) {
        if constexpr (requires { value.begin(); }) {
            const auto size = take<std::size_t>();
            require(size);
            value.resize(size);
            if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
                take_bytes(value.data(), size * sizeof value[0]);
            } else {
                for (auto& element : value) take_into(element);
            }
        } else if constexpr (std::is_trivially_copyable_v<Value>) {
            take_bytes(&value, sizeof value);
        } else {
            std::apply([&](auto&... field) { (take_into(field), ...); }, fields(value));
        }
    }

    /// A driver shares the child's memory, and may have damaged a reply.
    void require(std::size_t size) const {
        if (size > bytes.size() - taken_) throw ComputeError("the device's process sent a damaged reply");
    }

    void take_bytes(void* to, std::size_t size) {
        require(size);
        if (size > 0) std::memcpy(to, bytes.data() + taken_, size);
        taken_ += size;
    }

    std::size_t taken_ = 0;
};

}  // namespace concord::device
