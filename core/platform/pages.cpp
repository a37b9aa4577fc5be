#include "core/platform/pages.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"

namespace concord {
namespace {

constexpr std::size_t least_mapped = 1 << 20;
constexpr std::align_val_t alignment{128};

}  // namespace

std::uint64_t usable_memory() {
    std::uint64_t bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
    }
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
    return bytes;
}

void prefer_large_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= least_mapped && std::align(sysconf(_SC_PAGESIZE), 1, start, size) != nullptr)
        madvise(start, size, MADV_HUGEPAGE);
#endif
}

Pages::Pages(std::size_t size) : origin_(size < least_mapped ? Origin::Heap : Origin::System) {
    void* start =
        origin_ == Origin::Heap ? operator new(size, alignment)
                                : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        throw OutOfMemory("there is no room in memory for " + describe_bytes(size) + "; work on a smaller part");
    bytes_ = {static_cast<std::byte*>(start), size};
    prefer_large_pages(start, size);
}

std::unique_ptr<Pages> Pages::of_file(int descriptor, std::size_t size) {
    void* start = size < least_mapped ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start == MAP_FAILED) return nullptr;
    return std::unique_ptr<Pages>(new Pages(Origin::File, {static_cast<std::byte*>(start), size}));
}

std::unique_ptr<Pages> Pages::borrowed(std::span<const std::byte> bytes) {
    return std::unique_ptr<Pages>(new Pages(Origin::Borrowed, {const_cast<std::byte*>(bytes.data()), bytes.size()}));
}

Pages::~Pages() {
    if (origin_ == Origin::Heap) {
        operator delete(bytes_.data(), alignment);
    } else if (origin_ != Origin::Borrowed) {
        munmap(bytes_.data(), bytes_.size());
    }
}

void Pages::load([[maybe_unused]] std::span<const std::byte> part) const {
#ifdef MADV_POPULATE_READ
    if (origin_ != Origin::File) return;
    const std::size_t offset = part.data() - bytes_.data();
    const std::size_t into_page = offset % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    madvise(bytes_.data() + (offset - into_page), part.size() + into_page, MADV_POPULATE_READ);
#endif
}

void Pages::evict() const {
    if (origin_ == Origin::File) madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED);
}

}  // namespace concord
