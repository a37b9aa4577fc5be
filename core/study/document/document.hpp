// A study as its user wrote it: TOML text, with its comments, and any arrays that stand for files.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/platform/files.hpp"
#include "core/study/document/data_files.hpp"
#include "core/study/document/toml_edit.hpp"

namespace concord::study {

/// A number, a text, a flag, a list or a table.
using DocumentValue = nlohmann::ordered_json;

/// It may have mistakes: `read_study` finds them.
struct Document {
    std::string text;
    /// Paths in the text lead from this file's folder. The file need not exist.
    std::filesystem::path path;
    /// Each is PATH=VALUE, as after --set. They count when the study is read, and are no part of the text.
    std::vector<std::string> overrides;
    /// Copies share it until one of them is given an array.
    std::shared_ptr<DataFiles> files = std::make_shared<DataFiles>();

    /// These throw InputError.
    static Document load(const std::filesystem::path& file, std::vector<std::string> overrides = {});
    static Document of(const DocumentValue& tables, const std::filesystem::path& file);

    /// Null for what is left out. The empty path gives all of it.
    DocumentValue get(const FieldPath& field) const;
    /// These leave the rest of the text, comments and layout too, as it was. Null removes a value.
    void set(const FieldPath& field, const DocumentValue& value);
    /// Puts data in the place of the file that this field would name.
    void attach(const FieldPath& field, HeldData data);
    /// Null unless data stand for this field's file.
    const HeldData* attached(const FieldPath& field) const;

    /// Adds a file beside `file` for the data at a field, and gives the name by which a study there finds it.
    std::string add_attached(FileBatch& batch, const FieldPath& field, const std::filesystem::path& file) const;
};

/// From keys joined by dots, as TOML writes them. Throws InputError.
FieldPath path_of_keys(const std::string& dotted);

std::string read_study_text(const std::filesystem::path& path);

/// Whether a file is meant as a study rather than as data, even if it has mistakes.
bool is_study_file(const std::filesystem::path& path);

/// Relative where the two are near each other, so that a folder of work can be moved as a whole.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

}  // namespace concord::study
