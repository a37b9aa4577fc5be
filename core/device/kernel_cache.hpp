// Compiled kernels on disk. The cache only ever saves time: any fault in it is a miss.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/kernel/ir.hpp"

namespace concord::device {

/// 32 hexadecimal digits.
std::string content_hash(std::string_view content);
/// For use within one process.
std::string hash_of(const kernel::Kernel& kernel);

class KernelCache {
public:
    /// `concord/kernels` in the user's cache folder; empty when there is none.
    static std::filesystem::path default_folder();

    /// An empty folder turns the cache off. Past `size_limit` bytes the oldest entries go.
    explicit KernelCache(std::filesystem::path folder, std::uintmax_t size_limit = 128U << 20U)
        : folder_(std::move(folder)), size_limit_(size_limit) {}

    std::optional<std::string> find(const std::string& key) const;
    /// An entry appears by one rename, so programs can share the folder without locks.
    void store(const std::string& key, std::string_view code) const;

private:
    void evict_oldest() const;

    std::filesystem::path folder_;
    std::uintmax_t size_limit_;
};

}  // namespace concord::device
