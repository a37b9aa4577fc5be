// An array that kernels read and write, copied to or from a device only when the other side is newer.
#pragma once

#include <cassert>
#include <memory>
#include <span>
#include <vector>

#include "core/base/unset_vector.hpp"
#include "core/kernel/ir.hpp"

namespace concord::device {

/// A buffer's copy on a device with memory of its own.
class DeviceCopy {
public:
    virtual ~DeviceCopy() = default;
    /// Makes room. What was there may be lost.
    virtual void reserve(std::size_t bytes) = 0;
    /// In place of reserving and uploading: works in this memory of the host from now on, if the device can.
    virtual bool adopt(std::span<std::byte> /*bytes*/, bool /*is_read_only*/) { return false; }
    /// There is room for them. It need not wait for the device, but the bytes may change once it has returned.
    virtual void upload(std::span<const std::byte> bytes) = 0;
    /// As many as fit, from the start. They need not be there until `finish_download` has returned.
    virtual void download(std::span<std::byte> bytes) = 0;
    virtual void finish_download() {}
};

/// A buffer serves one device for all of its life.
class Buffer {
public:
    explicit Buffer(kernel::Type type) : type_(type) {}

    enum class Loan { ToRead, ToFill };
    /// In memory that `lender` keeps alive. Such a buffer is never resized or assigned to.
    Buffer(kernel::Type type, std::span<std::byte> bytes, std::shared_ptr<const void> lender, Loan loan)
        : type_(type), lender_(std::move(lender)), host_(bytes), is_blank_(loan == Loan::ToFill) {}

    kernel::Type type() const { return type_; }
    std::size_t element_bytes() const { return bytes_of(type_); }
    std::size_t size() const { return host_.size() / element_bytes(); }
    /// New elements are unset.
    void resize(std::size_t elements);
    /// For a kernel to fill. The contents are given up, so nothing is copied to the device.
    void resize_blank(std::size_t elements);

    template <typename T>
    std::span<const T> read() {
        assert(sizeof(T) == element_bytes());
        return {reinterpret_cast<const T*>(on_host(false).data()), size()};
    }

    /// The first `count` elements. No more of them is copied from the device.
    template <typename T>
    std::span<const T> read_front(std::size_t count) {
        assert(sizeof(T) == element_bytes() && count <= size());
        return {reinterpret_cast<const T*>(front_on_host(count).data()), count};
    }

    template <typename T>
    std::span<T> write() {
        assert(sizeof(T) == element_bytes());
        return {reinterpret_cast<T*>(on_host(true).data()), size()};
    }

    /// Assigning what the device already has costs no copy.
    template <typename T>
    void assign(const std::vector<T>& values) {
        assert(sizeof(T) == element_bytes());
        assign_bytes(std::as_bytes(std::span(values)));
    }

    void assign_bytes(std::span<const std::byte> bytes);
    /// Starts to copy the first elements from the device, so that a later read need not.
    void start_download(std::size_t count);

    /// Real numbers of either precision, which several threads may set at once.
    struct Reals {
        void set(std::size_t position, double value) const;
        kernel::Type type;
        std::byte* bytes;
    };
    Reals write_reals() { return {type_, on_host(true).data()}; }

    /// For buffers of reals, in either precision.
    void assign_reals(std::span<const double> values);
    /// Valid until the buffer is next used.
    std::span<const double> read_reals();

    // For devices: the up-to-date contents on one side, about to be read, or also written.
    std::span<std::byte> on_host(bool will_write);
    std::span<const std::byte> front_on_host(std::size_t count);
    template <typename Copy, typename... Arguments>
    Copy& on_device(bool will_write, Arguments&... arguments) {
        if (!copy_) copy_ = std::make_unique<Copy>(arguments...);
        update_device(will_write);
        return static_cast<Copy&>(*copy_);
    }

private:
    void resize_bytes(std::size_t bytes);
    void finish_download();
    void update_device(bool will_write);

    kernel::Type type_;
    UnsetVector<std::byte> owned_;
    std::shared_ptr<const void> lender_;
    std::span<std::byte> host_;
    std::vector<double> widened_;
    std::unique_ptr<DeviceCopy> copy_;
    std::uint64_t host_version_ = 1;
    std::uint64_t device_version_ = 0;
    bool is_blank_ = false;
    /// The bytes of the device's present version that the host has, and those that are on their way.
    std::size_t downloaded_ = 0;
    std::size_t downloading_ = 0;
};

}  // namespace concord::device
