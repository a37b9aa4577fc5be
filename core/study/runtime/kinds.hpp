// From a document to the study of its kind. Every mistake is an InputError with its file and line.
#pragma once

#include "core/study/document/document.hpp"
#include "core/study/task/study.hpp"

namespace concord::study {

std::shared_ptr<const Study> read_study(const Document& document);

/// The same for a file, which may prove to be no study at all.
std::shared_ptr<const Study> load_study(const std::filesystem::path& path,
                                        const std::vector<std::string>& overrides = {});

/// Writes the document, and its arrays beside it, so that its paths lead to the same data from there.
void save_study(const Document& document, const std::filesystem::path& file);

/// For each name that --each may give, the field that takes its files.
std::map<std::string, FieldPath> fields_for_series(const Document& document);

}  // namespace concord::study
