// A network's values as they are shown and typed in a form, which is without TOML's quotes.
#pragma once

#include "core/study/document/schema.hpp"

namespace concord::study {

struct FormField {
    FieldPath path;
    Spelling spelling = Spelling::Value;
};

/// Empty for those that are left out.
std::vector<std::string> field_texts(const std::string& text, const std::vector<FormField>& fields);

/// Nothing typed removes the value. Throws FieldError for a line of pairs that is none.
std::string with_field(const std::string& text, const FormField& field, std::string_view typed);

}  // namespace concord::study
