// Reads a study's text. Every mistake is an InputError with its file and line.
#pragma once

#include "core/study/study.hpp"

namespace concord::study {

/// Remembers data files until they change on disk, so that a study can be read again after every edit.
class DataFiles {
public:
    std::shared_ptr<const io::Measurement> read(const std::filesystem::path& path, std::size_t entry);

private:
    struct Known {
        std::filesystem::file_time_type written;
        std::shared_ptr<const io::Measurement> measurement;
    };
    std::map<std::pair<std::filesystem::path, std::size_t>, Known> known_;
};

std::string read_study_text(const std::filesystem::path& path);

/// Whether a file is meant as a study rather than as data, even if it has mistakes.
bool is_study_file(const std::filesystem::path& path);

/// Paths in the text are relative to `path`, which need not exist. Each override is PATH=VALUE, as after --set.
Study parse_study(std::string_view text, const std::filesystem::path& path, DataFiles& files,
                  const std::vector<std::string>& overrides = {});

Study load_study(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

}  // namespace concord::study
