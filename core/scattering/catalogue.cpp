#include "core/scattering/catalogue.hpp"

#include "core/base/files.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/language/parser.hpp"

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
        const std::string path = "models/shared.functions";
        return language::parse_script(find_resource(path)->text, path).functions;
    }();
    return std::make_shared<const Model>(parse_model(source, file, shared));
}

std::shared_ptr<const Model> load_model(const std::string& name, const std::filesystem::path& folder) {
    if (name.ends_with(ending)) {
        return model_from_text(decode_text(read_file(folder / name, model_limit_megabytes)), (folder / name).string());
    }
    const std::string path = "models/" + name + std::string(ending);
    if (const Resource* builtin = find_resource(path)) return model_from_text(builtin->text, path);
    throw InputError(unknown_name("model", name, builtin_model_names()));
}

}  // namespace concord::scattering
