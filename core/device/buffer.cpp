#include "core/device/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace concord::device {

void Buffer::resize_bytes(std::size_t bytes) {
    assert(!lender_);
    finish_download();
    owned_.resize(bytes);
    host_ = owned_;
}

void Buffer::resize(std::size_t elements) {
    if (elements == size()) return;
    on_host(true);
    resize_bytes(elements * element_bytes());
}

void Buffer::resize_blank(std::size_t elements) {
    resize_bytes(elements * element_bytes());
    host_version_ = device_version_ + 1;
    is_blank_ = true;
}

void Buffer::assign_bytes(std::span<const std::byte> bytes) {
    const bool is_in_step = copy_ && host_version_ == device_version_ && !is_blank_;
    if (is_in_step && bytes.size() == host_.size() &&
        (bytes.empty() || std::memcmp(bytes.data(), host_.data(), bytes.size()) == 0))
        return;
    resize_bytes(bytes.size());
    std::copy(bytes.begin(), bytes.end(), host_.begin());
    host_version_ = device_version_ + 1;
    is_blank_ = false;
}

void Buffer::Reals::set(std::size_t position, double value) const {
    if (type == kernel::Type::Float64) {
        reinterpret_cast<double*>(bytes)[position] = value;
    } else {
        reinterpret_cast<float*>(bytes)[position] = static_cast<float>(value);
    }
}

void Buffer::assign_reals(std::span<const double> values) {
    if (type_ == kernel::Type::Float64) {
        assign_bytes(std::as_bytes(values));
    } else {
        assign(std::vector<float>(values.begin(), values.end()));
    }
}

std::span<const double> Buffer::read_reals() {
    if (type_ == kernel::Type::Float64) return read<double>();
    const std::span<const float> values = read<float>();
    widened_.assign(values.begin(), values.end());
    return widened_;
}

void Buffer::start_download(std::size_t count) {
    const std::size_t bytes = count * element_bytes();
    if (device_version_ <= host_version_ || bytes <= std::max(downloaded_, downloading_)) return;
    finish_download();
    copy_->download(host_.first(bytes));
    downloading_ = bytes;
}

void Buffer::finish_download() {
    const std::size_t bytes = std::exchange(downloading_, 0);
    if (bytes == 0) return;
    copy_->finish_download();
    downloaded_ = bytes;
}

std::span<const std::byte> Buffer::front_on_host(std::size_t count) {
    start_download(count);
    finish_download();
    return host_.first(count * element_bytes());
}

std::span<std::byte> Buffer::on_host(bool will_write) {
    if (device_version_ > host_version_) {
        front_on_host(size());
        host_version_ = device_version_;
    }
    if (will_write) {
        ++host_version_;
        is_blank_ = false;
    }
    return host_;
}

void Buffer::update_device(bool will_write) {
    if (host_version_ > device_version_) {
        if (!lender_ || !copy_->adopt(host_, !is_blank_)) {
            copy_->reserve(host_.size());
            if (!is_blank_ && !host_.empty()) copy_->upload(host_);
        }
        device_version_ = host_version_;
    }
    if (!will_write) return;
    finish_download();
    is_blank_ = false;
    downloaded_ = 0;
    ++device_version_;
}

}  // namespace concord::device
