#include "core/scattering/models/catalogue.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/device/kernel_cache.hpp"
#include "core/language/parser.hpp"
#include "core/platform/encoding.hpp"
#include "core/platform/files.hpp"

namespace concord::scattering {
namespace {

constexpr std::string_view ending = ".model";
constexpr std::size_t model_limit_megabytes = 1;

const Resource* find_resource(std::string_view path) {
    for (const Resource& resource : resources()) {
        if (resource.path == path) return &resource;
    }
    return nullptr;
}

std::string builtin_path(std::string_view name) {
    return "models/" + std::string(name) + std::string(ending);
}

}  // namespace

std::vector<std::string> builtin_model_names() {
    std::vector<std::string> names;
    for (const Resource& resource : resources()) {
        if (resource.path.ends_with(ending)) names.push_back(std::filesystem::path(resource.path).stem().string());
    }
    return names;
}

std::shared_ptr<const Model> model_from_text(std::string_view source, const std::string& file) {
    // Parsed once, since the window loads a model again at every edit.
    static const std::vector<language::Function> shared = [] {
        std::vector<language::Function> all;
        // Each file may call those before it.
        for (const std::string topic : {"special", "shapes", "polyhedra", "chains", "clusters", "stacks", "liquids"}) {
            const std::string path = "models/shared/" + topic + ".functions";
            for (language::Function& function : language::parse_script(find_resource(path)->text, path).functions)
                all.push_back(std::move(function));
        }
        return all;
    }();
    const auto model = std::make_shared<Model>(parse_model(source, file, shared));
    model->file = file;
    if (find_resource(file) == nullptr) model->digest = device::content_hash(source);
    return model;
}

std::filesystem::path user_model_folder() {
    return user_folder(UserFolder::Config, "models");
}

std::vector<std::string> user_model_names() {
    std::vector<std::string> names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(user_model_folder(), missing)) {
        const std::string name = entry.path().stem().string();
        if (entry.path().extension() == ending && can_name_user_model(name)) names.push_back(name);
    }
    std::sort(names.begin(), names.end());
    return names;
}

bool can_name_user_model(std::string_view name) {
    return !name.empty() && !find_resource(builtin_path(name)) && std::all_of(name.begin(), name.end(), [](char c) {
        return is_letter(c) || is_digit(c) || c == '_' || c == '-';
    });
}

std::vector<ListedModel> list_models() {
    std::vector<ListedModel> listed;
    for (const std::string& name : builtin_model_names()) listed.push_back({name, load_model(name)});
    for (const std::string& name : user_model_names()) {
        ListedModel& own = listed.emplace_back(ListedModel{.name = name, .is_builtin = false});
        try {
            own.model = load_model(name);
        } catch (const InputError& error) {
            own.mistake = error.what();
        }
    }
    return listed;
}

ModelSource model_source(const std::string& name, const std::filesystem::path& folder) {
    if (const Resource* builtin = find_resource(builtin_path(name)))
        return {std::string(builtin->text), builtin_path(name), true};
    std::filesystem::path file = folder / name;
    if (!name.ends_with(ending)) {
        std::vector<std::string> names = user_model_names();
        if (std::count(names.begin(), names.end(), name) == 0) {
            for (std::string& builtin : builtin_model_names()) names.push_back(std::move(builtin));
            throw InputError(unknown_name("model", name, names));
        }
        file = user_model_folder() / (name + std::string(ending));
    }
    return {decode_text(read_file(file, model_limit_megabytes)), file.string(), false};
}

std::shared_ptr<const Model> load_model(const std::string& name, const std::filesystem::path& folder) {
    const ModelSource source = model_source(name, folder);
    if (!source.is_builtin) return model_from_text(source.text, source.file);
    // A batch reads its study again for each item.
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Model>> builtins;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Model>& model = builtins[name];
    if (!model) model = model_from_text(source.text, source.file);
    return model;
}

}  // namespace concord::scattering
