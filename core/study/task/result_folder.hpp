// A folder of results, and which of its files belong to the last run.
#pragma once

#include "core/io/text/json.hpp"
#include "core/platform/files.hpp"

namespace concord::study {

/// Adds `record` as run.json, with the names of the batch's files and of those that earlier runs left, and commits.
/// Gives a warning if there are any such stale files.
std::vector<std::string> commit_results(FileBatch& batch, const std::filesystem::path& folder, io::Json record);

/// After work that failed, marks all the folder's results as stale. Gives the warning.
std::vector<std::string> mark_results_stale(const std::filesystem::path& folder, const std::string& failure);

}  // namespace concord::study
