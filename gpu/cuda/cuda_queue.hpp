// A card's context, streams and memory. Copies pass through pinned memory, so that none waits for the card.
#pragma once

#include <deque>

#include "core/device/device.hpp"
#include "gpu/cuda/cuda_api.hpp"
#include "gpu/memory_pool.hpp"

namespace concord::gpu {

/// The card's primary context, held while anything on the card is.
class CudaContext : public std::enable_shared_from_this<CudaContext> {
public:
    explicit CudaContext(int card) : card_(card) { check_cuda(api_.retain_context(&handle_, card), "opening"); }
    CudaContext(const CudaContext&) = delete;
    CudaContext& operator=(const CudaContext&) = delete;
    ~CudaContext() { api_.release_context(card_); }

    /// The driver, with this context current: that belongs to a thread, and a device may move between threads.
    /// If it fails, so does the call that follows.
    const CudaApi& api() const {
        api_.set_context(handle_);
        return api_;
    }

    using Destroy = CudaApi::Status (*CudaApi::*)(CudaApi::Handle);
    std::shared_ptr<void> own(CudaApi::Handle handle, Destroy destroy) const;

private:
    const CudaApi& api_ = cuda_api();
    int card_;
    CudaApi::Handle handle_ = nullptr;
};

class CudaQueue {
public:
    CudaQueue(int card, std::uint64_t memory_bytes);
    CudaQueue(const CudaQueue&) = delete;
    CudaQueue& operator=(const CudaQueue&) = delete;
    ~CudaQueue();

    const CudaContext& context() const { return *context_; }
    const CudaApi& api() const { return context_->api(); }
    /// Of launches and uploads.
    CudaApi::Handle stream() const { return stream_.get(); }
    MemoryPool& pool() { return pool_; }

    /// A piece of a copy, on its way through pinned memory.
    struct Piece {
        MemoryPool::Block pinned;
        std::shared_ptr<void> arrival;
    };

    void upload(CudaApi::Address to, std::span<const std::byte> bytes);
    /// For a large download, a stream that follows all launches so far, and that later ones overlap.
    CudaApi::Handle download_stream(std::size_t bytes);
    Piece start_download(CudaApi::Address from, std::size_t bytes, CudaApi::Handle stream);
    /// Waits for the piece, and copies it into `bytes`. Gives the driver's status.
    CudaApi::Status finish(Piece& piece, std::span<std::byte> bytes = {});
    void wait() const;

    static constexpr std::size_t piece_bytes = 1 << 23;
    /// The most of one copy that are under way at once.
    static constexpr std::size_t piece_limit = 4;

private:
    std::shared_ptr<void> new_stream() const;
    std::shared_ptr<void> event_on(CudaApi::Handle stream) const;
    MemoryPool::Block pinned(std::size_t bytes);

    std::shared_ptr<const CudaContext> context_;
    std::shared_ptr<void> stream_;
    std::shared_ptr<void> download_stream_;
    MemoryPool pool_;
    MemoryPool pinned_pool_;
    std::deque<Piece> uploads_;
    std::size_t uploading_bytes_ = 0;
};

class CudaCopy : public device::DeviceCopy {
public:
    explicit CudaCopy(std::shared_ptr<CudaQueue> queue) : queue_(std::move(queue)) {}
    CudaCopy(const CudaCopy&) = delete;
    CudaCopy& operator=(const CudaCopy&) = delete;
    ~CudaCopy() override;

    CudaApi::Address address() const {
        return block_.memory ? *static_cast<CudaApi::Address*>(block_.memory.get()) : 0;
    }

    void reserve(std::size_t bytes) override { queue_->pool().reserve(block_, bytes); }
    void upload(std::span<const std::byte> bytes) override { queue_->upload(address(), bytes); }
    void download(std::span<std::byte> bytes) override;
    /// Waits for the launches before it, and so reports their faults too.
    void finish_download() override;

private:
    void start_pieces();
    void drop_pieces();

    std::shared_ptr<CudaQueue> queue_;
    MemoryPool::Block block_;
    /// Of the download: where it goes, its stream, the bytes that have been asked for, and the pieces under way.
    std::span<std::byte> target_;
    CudaApi::Handle stream_ = nullptr;
    std::size_t started_ = 0;
    std::deque<CudaQueue::Piece> pieces_;
};

}  // namespace concord::gpu
