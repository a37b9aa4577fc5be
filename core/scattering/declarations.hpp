// What the declarations of a model file mean.
#pragma once

#include "core/scattering/model.hpp"

namespace concord::scattering {

/// Checks the file's version, and adds what it declares to the model. A formula becomes a last statement.
void read_declarations(Model& model, const std::vector<language::Declaration>& declarations, const std::string& file);

}  // namespace concord::scattering
