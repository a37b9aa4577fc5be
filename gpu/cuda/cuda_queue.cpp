#include "gpu/cuda/cuda_queue.hpp"

#include <algorithm>
#include <cstring>

namespace concord::gpu {
namespace {

/// Pinning memory is slow, so small copies all take blocks of one size.
constexpr std::size_t least_pinned_bytes = 1 << 16;

/// False when there is no room.
bool has_reserved(CudaApi::Status status) {
    if (status != CudaApi::out_of_memory) check_cuda(status, "reserving memory");
    return status == 0;
}

std::shared_ptr<void> allocate_on_card(const std::shared_ptr<const CudaContext>& context, std::size_t bytes) {
    CudaApi::Address address = 0;
    if (!has_reserved(context->api().allocate(&address, bytes))) return nullptr;
    return {new CudaApi::Address(address), [context](const CudaApi::Address* held) {
                context->api().free(*held);
                delete held;
            }};
}

std::shared_ptr<void> allocate_pinned(const CudaContext& context, std::size_t bytes) {
    void* memory = nullptr;
    return has_reserved(context.api().allocate_pinned(&memory, bytes)) ? context.own(memory, &CudaApi::free_pinned)
                                                                       : nullptr;
}

}  // namespace

std::shared_ptr<void> CudaContext::own(CudaApi::Handle handle, Destroy destroy) const {
    return {handle, [destroy, context = shared_from_this()](CudaApi::Handle held) { (context->api().*destroy)(held); }};
}

CudaQueue::CudaQueue(int card, std::uint64_t memory_bytes)
    : context_(std::make_shared<CudaContext>(card)),
      stream_(new_stream()),
      download_stream_(new_stream()),
      pool_("CUDA", {memory_bytes, memory_bytes},
            [this](std::size_t bytes) { return allocate_on_card(context_, bytes); }),
      pinned_pool_("CUDA", {piece_bytes, usable_memory()},
                   [this](std::size_t bytes) { return allocate_pinned(*context_, bytes); }) {}

CudaQueue::~CudaQueue() {
    api().finish_stream(stream());
}

std::shared_ptr<void> CudaQueue::new_stream() const {
    CudaApi::Handle made = nullptr;
    check_cuda(api().create_stream(&made, CudaApi::non_blocking), "opening");
    return context_->own(made, &CudaApi::destroy_stream);
}

std::shared_ptr<void> CudaQueue::event_on(CudaApi::Handle stream) const {
    CudaApi::Handle made = nullptr;
    check_cuda(api().create_event(&made, CudaApi::without_timing), "copying");
    std::shared_ptr<void> event = context_->own(made, &CudaApi::destroy_event);
    check_cuda(api().record_event(made, stream), "copying");
    return event;
}

MemoryPool::Block CudaQueue::pinned(std::size_t bytes) {
    MemoryPool::Block block;
    pinned_pool_.reserve(block, std::max(bytes, least_pinned_bytes));
    return block;
}

void CudaQueue::upload(CudaApi::Address to, std::span<const std::byte> bytes) {
    for (std::size_t first = 0; first < bytes.size(); first += piece_bytes) {
        while (!uploads_.empty() && (uploading_bytes_ >= piece_limit * piece_bytes ||
                                     api().query_event(uploads_.front().arrival.get()) != CudaApi::not_ready)) {
            Piece oldest = std::move(uploads_.front());
            uploads_.pop_front();
            uploading_bytes_ -= oldest.pinned.bytes;
            check_cuda(finish(oldest), "computing, or copying to it");
        }
        const std::size_t size = std::min(piece_bytes, bytes.size() - first);
        MemoryPool::Block block = pinned(size);
        std::memcpy(block.memory.get(), &bytes[first], size);
        check_cuda(api().upload(to + first, block.memory.get(), size, stream()), "copying to it");
        uploads_.push_back({std::move(block), event_on(stream())});
        uploading_bytes_ += uploads_.back().pinned.bytes;
    }
}

CudaApi::Handle CudaQueue::download_stream(std::size_t bytes) {
    if (bytes < piece_bytes / 2) return stream();
    check_cuda(api().stream_awaits(download_stream_.get(), event_on(stream()).get(), 0), "copying from it");
    return download_stream_.get();
}

CudaQueue::Piece CudaQueue::start_download(CudaApi::Address from, std::size_t bytes, CudaApi::Handle stream) {
    MemoryPool::Block block = pinned(bytes);
    check_cuda(api().download(block.memory.get(), from, bytes, stream), "computing, or copying from it");
    return {std::move(block), event_on(stream)};
}

CudaApi::Status CudaQueue::finish(Piece& piece, std::span<std::byte> bytes) {
    const CudaApi::Status status = api().await_event(piece.arrival.get());
    if (!bytes.empty()) std::memcpy(bytes.data(), piece.pinned.memory.get(), bytes.size());
    pinned_pool_.release(piece.pinned);
    return status;
}

void CudaQueue::wait() const {
    check_cuda(api().finish_stream(stream()), "computing");
}

CudaCopy::~CudaCopy() {
    drop_pieces();
    queue_->pool().release(block_);
}

void CudaCopy::drop_pieces() {
    for (; !pieces_.empty(); pieces_.pop_front()) queue_->finish(pieces_.front());
}

void CudaCopy::download(std::span<std::byte> bytes) {
    drop_pieces();
    target_ = bytes;
    stream_ = queue_->download_stream(bytes.size());
    started_ = 0;
    start_pieces();
}

void CudaCopy::start_pieces() {
    while (started_ < target_.size() && pieces_.size() < CudaQueue::piece_limit) {
        const std::size_t size = std::min(CudaQueue::piece_bytes, target_.size() - started_);
        pieces_.push_back(queue_->start_download(address() + started_, size, stream_));
        started_ += size;
    }
}

void CudaCopy::finish_download() {
    for (std::size_t done = 0; !pieces_.empty(); done += CudaQueue::piece_bytes) {
        const CudaApi::Status status = queue_->finish(
            pieces_.front(), target_.subspan(done, std::min(CudaQueue::piece_bytes, target_.size() - done)));
        pieces_.pop_front();
        check_cuda(status, "computing, or copying from it");
        start_pieces();
    }
}

}  // namespace concord::gpu
