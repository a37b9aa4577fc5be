// Memory for large arrays, straight from the system.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace concord {

/// The most that this process can have: the machine's memory, or less under a limit.
std::uint64_t usable_memory();

/// With small pages, touching new memory takes longer than a pass over it, and scattered reads wait for page tables.
void prefer_large_pages(void* start, std::size_t size);

class Pages {
public:
    /// Unset, and aligned for any vector. It costs nothing until it is touched. Throws OutOfMemory.
    explicit Pages(std::size_t size);
    /// Read-only. Null for a file that is too small to gain from mapping, or that cannot be mapped.
    static std::unique_ptr<Pages> of_file(int descriptor, std::size_t size);
    /// Read-only. It stands for memory that belongs to the caller, and that outlives it.
    static std::unique_ptr<Pages> borrowed(std::span<const std::byte> bytes);
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;
    ~Pages();

    std::span<std::byte> bytes() const { return bytes_; }

    /// Reads this part of a mapped file now, which is quicker than a page at a time.
    void load(std::span<const std::byte> part) const;
    /// Gives back the memory that holds a mapped file. Its bytes are read again when they are next used.
    void evict() const;

private:
    enum class Origin { Heap, System, File, Borrowed };
    Pages(Origin origin, std::span<std::byte> bytes) : origin_(origin), bytes_(bytes) {}

    Origin origin_;
    std::span<std::byte> bytes_;
};

}  // namespace concord
