// A value in a study's TOML, with what an error about it should say.
#pragma once

#include <toml++/toml.h>

#include "core/study/study.hpp"

namespace concord::study {

/// Turns TOML's errors into InputErrors.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Applies PATH=VALUE.
void apply_override(toml::table& document, const std::string& assignment);

class Field {
public:
    Field(const toml::node& node, const std::string& file, FieldPath path = {})
        : node_(&node), file_(&file), path_(std::move(path)) {}

    const std::string& key() const { return path_.back(); }
    Place place() const;
    /// The message starts with this field's dotted path.
    [[noreturn]] void fail(const std::string& cause) const;

    bool is_table() const { return node_->is_table(); }
    bool is_text() const { return node_->is_string(); }

    /// Finite, unless `may_be_infinite`.
    double number(bool may_be_infinite = false) const;
    double number_from(double min, double max = scattering::unlimited) const;
    long whole_number(long min, long max) const;
    std::vector<double> numbers() const;
    bool flag() const;
    std::string text() const;
    /// The position of this text among the choices.
    std::size_t choice(std::string_view what, const std::vector<std::string>& choices) const;

    /// In the order of the file.
    std::vector<Field> members() const;
    std::optional<Field> find(const std::string& key) const;
    Field require(const std::string& key) const;
    void allow_only(const std::vector<std::string>& keys, std::string_view what = "key") const;

private:
    const toml::table& table() const;

    const toml::node* node_;
    const std::string* file_;
    FieldPath path_;
};

}  // namespace concord::study
