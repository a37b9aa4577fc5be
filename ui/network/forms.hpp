// The fields that each kind of part shows, and what the window calls it.
#pragma once

#include <QString>

#include "core/study/document/form_fields.hpp"
#include "core/study/network/network_parts.hpp"

namespace concord::ui {

struct FormRow {
    QString label;
    study::FormField field;
    /// What leaving it empty means, or an example.
    QString hint;

    bool is_one_line() const { return field.spelling == study::Spelling::Value; }
};

/// Without a part, the run's settings and the constants.
std::vector<FormRow> form_of(const std::optional<study::NetworkPart>& part);

QString name_of(study::NetworkPart::Kind kind);

}  // namespace concord::ui
