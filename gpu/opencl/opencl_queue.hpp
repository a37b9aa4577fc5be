// A device's context, queues and memory. Nothing blocks but a wait, and the upload of a large array.
#pragma once

#include <deque>

#include "core/device/device.hpp"
#include "gpu/memory_pool.hpp"
#include "gpu/opencl/opencl_api.hpp"

namespace concord::gpu {

class OpenClQueue {
public:
    OpenClQueue(cl_device_id id, const device::Shape& shape, std::uint64_t memory_bytes);
    OpenClQueue(const OpenClQueue&) = delete;
    OpenClQueue& operator=(const OpenClQueue&) = delete;
    ~OpenClQueue();

    cl_context context() const { return context_.get(); }
    bool shares_host_memory() const { return shares_host_memory_; }
    MemoryPool& pool() { return pool_; }

    void launch(cl_kernel kernel, std::size_t items, std::size_t group_size);
    void upload(cl_mem to, std::span<const std::byte> bytes);
    /// Gives the queue that it is on. A large one has its own, so that later launches and uploads overlap it.
    cl_command_queue download(cl_mem from, std::span<std::byte> bytes);
    /// Null stands for the queue of launches. Gives OpenCL's status.
    cl_int finish(cl_command_queue queue = nullptr);

private:
    cl_device_id id_;
    bool shares_host_memory_;
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
    Owned<cl_command_queue> download_queue_;
    MemoryPool pool_;
    /// What the driver may not have read yet.
    std::deque<std::vector<std::byte>> staged_;
    std::size_t staged_bytes_ = 0;
    bool is_busy_ = false;
    decltype(&clFinish) finish_;
};

class OpenClCopy : public device::DeviceCopy {
public:
    explicit OpenClCopy(std::shared_ptr<OpenClQueue> queue) : queue_(std::move(queue)) {}
    OpenClCopy(const OpenClCopy&) = delete;
    OpenClCopy& operator=(const OpenClCopy&) = delete;
    ~OpenClCopy() override;

    cl_mem memory() const { return adopted_ ? adopted_.get() : static_cast<cl_mem>(block_.memory.get()); }

    void reserve(std::size_t bytes) override { queue_->pool().reserve(block_, bytes); }
    bool adopt(std::span<std::byte> bytes, bool is_read_only) override;
    void upload(std::span<const std::byte> bytes) override { queue_->upload(memory(), bytes); }
    void download(std::span<std::byte> bytes) override { downloading_on_ = queue_->download(memory(), bytes); }
    void finish_download() override;

private:
    std::shared_ptr<OpenClQueue> queue_;
    MemoryPool::Block block_;
    Owned<cl_mem> adopted_;
    cl_command_queue downloading_on_ = nullptr;
};

}  // namespace concord::gpu
