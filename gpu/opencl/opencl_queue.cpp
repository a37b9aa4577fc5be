#include "gpu/opencl/opencl_queue.hpp"

#include <utility>

#include "core/base/text.hpp"

namespace concord::gpu {
namespace {

/// From this size, a copy on the host costs more than a wait.
constexpr std::size_t large_copy_bytes = 1 << 22;
constexpr std::size_t staged_limit = 1 << 26;

Owned<cl_command_queue> create_queue(cl_context context, cl_device_id id) {
    return create("opening", CONCORD_OPENCL(clReleaseCommandQueue), CONCORD_OPENCL(clCreateCommandQueue), context, id,
                  0);
}

std::shared_ptr<void> allocate_in(cl_context context, std::size_t bytes) {
    try {
        return create("reserving " + describe_bytes(bytes), CONCORD_OPENCL(clReleaseMemObject),
                      CONCORD_OPENCL(clCreateBuffer), context, CL_MEM_READ_WRITE, bytes, nullptr);
    } catch (const OutOfMemory&) {
        return nullptr;
    }
}

}  // namespace

OpenClQueue::OpenClQueue(cl_device_id id, const device::Shape& shape, std::uint64_t memory_bytes)
    : id_(id),
      shares_host_memory_(!shape.is_gpu()),
      context_(create("opening", CONCORD_OPENCL(clReleaseContext), CONCORD_OPENCL(clCreateContext), nullptr, 1, &id,
                      nullptr, nullptr)),
      queue_(create_queue(context(), id)),
      pool_("OpenCL", {shape.largest_buffer, shape.is_gpu() && memory_bytes > 0 ? memory_bytes : usable_memory()},
            [this](std::size_t bytes) { return allocate_in(context(), bytes); }),
      finish_(CONCORD_OPENCL(clFinish)) {}

OpenClQueue::~OpenClQueue() {
    finish();
}

void OpenClQueue::launch(cl_kernel kernel, std::size_t items, std::size_t group_size) {
    is_busy_ = true;
    check_opencl(CONCORD_OPENCL(clEnqueueNDRangeKernel)(queue_.get(), kernel, 1, nullptr, &items, &group_size, 0,
                                                        nullptr, nullptr),
                 "starting a kernel");
}

void OpenClQueue::upload(cl_mem to, std::span<const std::byte> bytes) {
    const bool blocks = bytes.size() >= large_copy_bytes;
    if (!blocks) {
        if (staged_bytes_ > staged_limit) check_opencl(finish(), "computing");
        bytes = staged_.emplace_back(bytes.begin(), bytes.end());
        staged_bytes_ += bytes.size();
        is_busy_ = true;
    }
    check_opencl(CONCORD_OPENCL(clEnqueueWriteBuffer)(queue_.get(), to, blocks ? CL_TRUE : CL_FALSE, 0, bytes.size(),
                                                      bytes.data(), 0, nullptr, nullptr),
                 "copying to it");
}

cl_command_queue OpenClQueue::download(cl_mem from, std::span<std::byte> bytes) {
    constexpr const char* doing = "copying from it";
    const auto read = [&](cl_command_queue queue, cl_event* after) {
        check_opencl(CONCORD_OPENCL(clEnqueueReadBuffer)(queue, from, CL_FALSE, 0, bytes.size(), bytes.data(),
                                                         after == nullptr ? 0 : 1, after, nullptr),
                     doing);
        return queue;
    };
    is_busy_ = true;
    if (shares_host_memory_ || bytes.size() < large_copy_bytes) return read(queue_.get(), nullptr);
    if (!download_queue_) download_queue_ = create_queue(context(), id_);
    cl_event computed = nullptr;
    check_opencl(CONCORD_OPENCL(clEnqueueMarkerWithWaitList)(queue_.get(), 0, nullptr, &computed), doing);
    const Owned<cl_event> owner(computed, CONCORD_OPENCL(clReleaseEvent));
    check_opencl(CONCORD_OPENCL(clFlush)(queue_.get()), doing);
    check_opencl(CONCORD_OPENCL(clFlush)(read(download_queue_.get(), &computed)), doing);
    return download_queue_.get();
}

cl_int OpenClQueue::finish(cl_command_queue queue) {
    if (queue != nullptr && queue != queue_.get()) return finish_(queue);
    const cl_int status = is_busy_ ? finish_(queue_.get()) : CL_SUCCESS;
    is_busy_ = status != CL_SUCCESS;
    staged_.clear();
    staged_bytes_ = 0;
    return status;
}

OpenClCopy::~OpenClCopy() {
    // The device may still be using the host's memory.
    if (adopted_ || downloading_on_ != nullptr) queue_->finish(downloading_on_);
    queue_->pool().release(block_);
}

bool OpenClCopy::adopt(std::span<std::byte> bytes, bool is_read_only) {
    constexpr std::size_t worth_sharing = 1 << 20;
    if (!queue_->shares_host_memory() || bytes.size() < worth_sharing || bytes.size() > queue_->pool().largest())
        return false;
    adopted_ =
        create("reserving " + describe_bytes(bytes.size()), CONCORD_OPENCL(clReleaseMemObject),
               CONCORD_OPENCL(clCreateBuffer), queue_->context(),
               CL_MEM_USE_HOST_PTR | (is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE), bytes.size(), bytes.data());
    return true;
}

void OpenClCopy::finish_download() {
    check_opencl(queue_->finish(std::exchange(downloading_on_, nullptr)), "computing, or copying from it");
}

}  // namespace concord::gpu
