// A network's values as they are shown and typed in a form, which is without TOML's quotes.
#pragma once

#include "core/study/study.hpp"

namespace concord::study {

enum class Spelling {
    Text,   ///< always a text, of any number of lines
    Value,  ///< a number, a list or a table where it reads as one, and else a text
    Pairs,  ///< a table, as a line of NAME = VALUE for each member
};

struct FormField {
    FieldPath path;
    Spelling spelling = Spelling::Value;
};

/// Empty for those that are left out.
std::vector<std::string> field_texts(const std::string& text, const std::vector<FormField>& fields);

/// Nothing typed removes the value. Throws FieldError for a line of pairs that is none.
std::string with_field(const std::string& text, const FormField& field, std::string_view typed);

}  // namespace concord::study
