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
    /// There is room for them.
    virtual void upload(std::span<const std::byte> bytes) = 0;
    /// As many as fit, from the start.
    virtual void download(std::span<std::byte> bytes) = 0;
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
        if (device_version_ > host_version_ && count > 0) copy_->download(host_.first(count * sizeof(T)));
        return {reinterpret_cast<const T*>(host_.data()), count};
    }

    template <typename T>
    std::span<T> write() {
        assert(sizeof(T) == element_bytes());
        return {reinterpret_cast<T*>(on_host(true).data()), size()};
    }

    template <typename T>
    void assign(const std::vector<T>& values) {
        assert(sizeof(T) == element_bytes());
        assign_bytes(std::as_bytes(std::span(values)));
    }

    void assign_bytes(std::span<const std::byte> bytes);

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
    template <typename Copy, typename... Arguments>
    Copy& on_device(bool will_write, Arguments&... arguments) {
        if (!copy_) copy_ = std::make_unique<Copy>(arguments...);
        update_device(will_write);
        return static_cast<Copy&>(*copy_);
    }

private:
    void resize_bytes(std::size_t bytes);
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
};

}  // namespace concord::device
