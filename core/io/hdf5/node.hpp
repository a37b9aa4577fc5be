// HDF5 files in memory. Failures are InputErrors that name the file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace concord::io::hdf5 {

/// A file, a group or a dataset. One thread at a time has a file open.
class Node {
public:
    static Node open_file(std::string_view bytes, const std::string& file);
    static Node create_file(const std::string& file);

    /// The paths of all the groups of a file, in order.
    std::vector<std::string> groups() const;
    /// Of a group: the names of what it holds, in order.
    std::vector<std::string> members() const;
    bool is_group() const;
    /// Links to other files are not followed.
    std::optional<Node> find(const std::string& path) const;
    /// Several strings are joined by commas. Empty if there is no such attribute, or it is not text.
    std::string attribute(const std::string& name) const;
    /// Empty if there is no such attribute, or it is text.
    std::vector<double> number_attribute(const std::string& name) const;

    // Of a dataset:
    bool is_text() const;
    bool is_numeric() const;
    std::vector<std::size_t> shape() const;
    std::vector<double> numbers() const;
    /// Those at one index of the first axes, which may be none.
    std::vector<double> numbers_at(std::span<const std::size_t> indices) const;
    std::string text() const;

    Node add_group(const std::string& name) const;
    Node add_numbers(const std::string& name, std::span<const double> values, std::span<const std::size_t> shape) const;
    /// All false.
    Node add_flags(const std::string& name, std::span<const std::size_t> shape) const;
    Node add_text(const std::string& name, const std::string& text) const;
    /// Several strings make an array.
    const Node& with(const std::string& name, const std::vector<std::string>& texts) const;
    const Node& with_numbers(const std::string& name, const std::vector<int>& numbers) const;
    std::string file_bytes() const;

private:
    struct File;
    using Handle = std::shared_ptr<const std::int64_t>;

    Node(std::shared_ptr<const File> file, Handle handle) : file_(std::move(file)), handle_(std::move(handle)) {}

    std::shared_ptr<const File> file_;
    Handle handle_;
};

}  // namespace concord::io::hdf5
