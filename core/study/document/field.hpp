// A value in a study's TOML, with what an error about it should say.
#pragma once

#include <toml++/toml.h>

#include <cmath>
#include <optional>

#include "core/base/errors.hpp"

namespace concord::study {

/// Turns TOML's errors into InputErrors.
toml::table parse_toml(std::string_view text, const std::string& file);

/// As TOML, on one line.
std::string inline_text(const toml::node& node);

/// Applies PATH=VALUE.
void apply_override(toml::table& document, const std::string& assignment);

class Field {
public:
    Field(const toml::node& node, const std::string& file, FieldPath path = {})
        : node_(&node), file_(&file), path_(std::move(path)) {}

    const std::string& key() const { return path_.back(); }
    const toml::node& node() const { return *node_; }
    const FieldPath& path() const { return path_; }
    Place place() const;
    /// That of the first line of a text of several.
    Place place_of_text() const;
    /// The message starts with this field's dotted path.
    [[noreturn]] void fail(const std::string& cause) const;

    bool is_table() const { return node_->is_table(); }
    bool is_text() const { return node_->is_string(); }
    bool is_list() const { return node_->is_array(); }
    bool is_flag() const { return node_->is_boolean(); }

    /// Finite, unless `may_be_infinite`.
    double number(bool may_be_infinite = false) const;
    double number_from(double min, double max = HUGE_VAL) const;
    long whole_number(long min, long max) const;
    std::vector<double> numbers() const;
    bool flag() const;
    std::string text() const;
    /// The position of this text among the choices.
    std::size_t choice(std::string_view what, const std::vector<std::string>& choices) const;

    /// Of a list such as `example`. They share its path.
    std::vector<Field> items(std::string_view example, std::size_t limit) const;
    bool is_list_of_lists() const { return is_list() && (*node_->as_array()).is_homogeneous(toml::node_type::array); }
    /// In the order of the file, then those that --set added.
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

/// Refuses a table whose key could not be a file's name on some system.
void check_result_name(const Field& table, std::string_view what);

}  // namespace concord::study
