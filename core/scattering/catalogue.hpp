// The built-in models, and models in the user's own files.
#pragma once

#include <filesystem>
#include <memory>

#include "core/scattering/model.hpp"

namespace concord::scattering {

std::vector<std::string> builtin_model_names();

/// A built-in model, or for a name that ends in `.model`, that file, relative to `folder`.
std::shared_ptr<const Model> load_model(const std::string& name, const std::filesystem::path& folder = {});

/// A model from text, with the shared functions that every model may call.
std::shared_ptr<const Model> model_from_text(std::string_view source, const std::string& file);

}  // namespace concord::scattering
