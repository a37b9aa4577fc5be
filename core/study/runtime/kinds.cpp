#include "core/study/runtime/kinds.hpp"

#include <fmt/core.h>

#include "core/io/text/json.hpp"
#include "core/study/document/field.hpp"
#include "core/study/network/network_study.hpp"
#include "core/study/scattering/scattering_study.hpp"

namespace concord::study {
namespace {

constexpr int format_version = 1;

struct StudyKind {
    const char* name;
    std::shared_ptr<Study> (*read)(const Field& root, const std::filesystem::path& path, DataFiles& files);
    /// The field whose file a batch replaces. A * stands for any table's name. Empty for a kind without data.
    FieldPath series_field;
};

const std::vector<StudyKind>& study_kinds() {
    static const std::vector<StudyKind> kinds{
        {"scattering", ScatteringStudy::read, {"datasets", "*", "file"}},
        {"network", NetworkStudy::read, {"fit", "data"}},
    };
    return kinds;
}

const StudyKind& kind_of(const Field& root) {
    if (!root.find("format")) root.fail(R"(a study starts with format = 1 and kind = "scattering" or "network")");
    const Field format = root.require("format");
    if (format.number() != format_version)
        throw other_format(format.place(), "study", inline_text(format.node()), format_version);
    std::vector<std::string> names;
    for (const StudyKind& kind : study_kinds()) names.emplace_back(kind.name);
    return study_kinds()[root.require("kind").choice("kind", names)];
}

toml::table tables_of(const Document& document) {
    toml::table tables = parse_toml(document.text, document.path.string());
    for (const std::string& assignment : document.overrides) apply_override(tables, assignment);
    return tables;
}

}  // namespace

std::shared_ptr<const Study> read_study(const Document& document) {
    const std::string file = document.path.string();
    const toml::table tables = tables_of(document);
    const Field root(tables, file);
    const StudyKind& kind = kind_of(root);
    FigureStyles figures = read_figure_styles(root);
    const std::shared_ptr<Study> study = kind.read(root, document.path, *document.files);
    study->figures = std::move(figures);
    return study;
}

std::shared_ptr<const Study> load_study(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
    const Document document = Document::load(path, overrides);
    try {
        return read_study(document);
    } catch (const InputError&) {
        if (is_study_file(path)) throw;
        throw InputError(
            {path.string()},
            R"(this is not a study, which is a TOML file that starts with format = 1 and kind = "scattering" or "network"; a study names its data with file = "...")");
    }
}

void save_study(const Document& document, const std::filesystem::path& file) {
    const std::shared_ptr<const Study> study = read_study(document);
    const std::filesystem::path target = std::filesystem::absolute(file);
    if (write_target(target) != write_target(document.path)) refuse_to_overwrite_input(*study, target);
    std::string text = study->relocated(document.text, target.parent_path());
    FileBatch batch;
    for (const auto& entry : study->files) {
        if (document.attached(entry.first) != nullptr)
            text = with_value(text, entry.first, toml_string(document.add_attached(batch, entry.first, target)));
    }
    batch.add(target, text);
    batch.commit();
}

std::map<std::string, FieldPath> fields_for_series(const Document& document) {
    const std::string file = document.path.string();
    const toml::table tables = tables_of(document);
    const Field root(tables, file);
    const FieldPath& pattern = kind_of(root).series_field;
    if (pattern.empty()) return {};
    if (pattern[1] != "*") return {{pattern[0], pattern}};
    std::map<std::string, FieldPath> fields;
    if (const std::optional<Field> section = root.find(pattern[0])) {
        for (const Field& table : section->members()) fields[table.key()] = {pattern[0], table.key(), pattern[2]};
    }
    return fields;
}

}  // namespace concord::study
