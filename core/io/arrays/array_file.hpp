// Reads and writes an array in the format that a file's ending names.
#pragma once

#include "core/arrays/array.hpp"
#include "core/base/control.hpp"
#include "core/platform/files.hpp"

namespace concord::io {

bool is_pvp_file(const std::filesystem::path& path);

/// Any other file is taken for .npy. Throws InputError.
arrays::Array read_array_file(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Throws InputError when the ending names no format, or one that cannot hold this shape.
void check_array_file(const std::filesystem::path& path, const arrays::Shape& shape);

/// Throws as `check_array_file` and the batch do, or Stopped.
void add_array_file(FileBatch& batch, const std::filesystem::path& path, const arrays::Array& array,
                    std::endian byte_order, const Control& control = {});

}  // namespace concord::io
