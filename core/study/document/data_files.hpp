// The data that a study names: files, and arrays in memory that stand for files.
#pragma once

#include <filesystem>
#include <map>
#include <variant>

#include "core/arrays/array.hpp"
#include "core/io/measurements/measurement.hpp"

namespace concord::study {

using HeldData = std::variant<arrays::Array, std::shared_ptr<const io::Measurement>>;

class DataFiles {
public:
    /// Remembers a file until it changes on disk, so that a study can be read again after every edit.
    std::shared_ptr<const io::Measurement> read(const std::filesystem::path& path, std::size_t entry);
    /// Null unless an array stands for this file.
    const arrays::Array* held_array(const std::filesystem::path& path) const;

    /// By the paths that they stand for.
    std::map<std::filesystem::path, HeldData> held;

private:
    struct Known {
        std::filesystem::file_time_type written;
        std::shared_ptr<const io::Measurement> measurement;
    };
    std::map<std::pair<std::filesystem::path, std::size_t>, Known> known_;
};

}  // namespace concord::study
