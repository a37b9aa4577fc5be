// What the declarations of a model file mean.
#pragma once

#include "core/scattering/models/model.hpp"

namespace concord::scattering {

/// Adds what the file declares to the model. A formula becomes a last statement.
void read_declarations(Model& model, const std::vector<language::Declaration>& declarations);

/// On the text, since a newer format may not parse.
void check_format(std::string_view source, const std::string& file);

}  // namespace concord::scattering
