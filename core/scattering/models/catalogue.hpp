// The built-in models, and models in the user's own files.
#pragma once

#include <filesystem>
#include <memory>

#include "core/scattering/models/model.hpp"

namespace concord::scattering {

std::vector<std::string> builtin_model_names();

/// Where the user keeps models that a study can name without a path.
std::filesystem::path user_model_folder();
std::vector<std::string> user_model_names();
/// Letters, digits, - and _, and no built-in model's name.
bool can_name_user_model(std::string_view name);

struct ListedModel {
    std::string name;
    /// Null for a user's file that has a mistake.
    std::shared_ptr<const Model> model;
    std::string mistake;
    bool is_builtin = true;
};
/// The built-in models, and then those in the user's folder.
std::vector<ListedModel> list_models();

struct ModelSource {
    std::string text;
    std::string file;
    bool is_builtin;
};

/// Of a built-in model, or one in the user's folder; or for a name that ends in `.model`, that file in `folder`.
ModelSource model_source(const std::string& name, const std::filesystem::path& folder = {});
std::shared_ptr<const Model> load_model(const std::string& name, const std::filesystem::path& folder = {});

/// A model from text, with the shared functions that every model may call.
std::shared_ptr<const Model> model_from_text(std::string_view source, const std::string& file);

}  // namespace concord::scattering
