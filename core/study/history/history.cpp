#include "core/study/history/history.hpp"

#include <fmt/core.h>

#include "core/base/bytes.hpp"
#include "core/device/kernel_cache.hpp"
#include "core/study/edits.hpp"

namespace concord::study {
namespace {

std::string dataset_key(const Dataset& dataset) {
    std::string key = fmt::format("{} {}", dataset.name, dataset.accuracy);
    if (dataset.recipe.dispersity == scattering::Dispersity::Converged) key += " converged";
    for (const char c : dataset.recipe.name)
        key.append(std::string_view("@+*").find(c) == std::string::npos ? 0 : 1, c);
    for (const scattering::Recipe::Part* part : dataset.recipe.parts())
        key += " " + (part->model->digest.empty() ? part->model->name : part->model->digest);
    for (std::size_t s = 0; s < dataset.settings.size(); ++s) {
        const Setting& setting = dataset.settings[s];
        const scattering::Slot& slot = dataset.recipe.slots[s];
        if (!setting.constraint.empty()) {
            key += fmt::format(" {}={}", slot.name, setting.constraint);
        } else if (setting.fit) {
            key += fmt::format(" {}={},{},{}", slot.name, setting.value, setting.min, setting.max);
        } else if (setting.value != slot.default_value) {
            key += fmt::format(" {}={}", slot.name, setting.value);
        }
    }
    if (!dataset.measurement) return key;
    const scattering::Points& points = dataset.points;
    for (const std::vector<double>* column : {&points.q, &points.dq, &points.dq_across, &points.slit_length,
                                              &points.slit_width, &dataset.data, &dataset.error})
        key += device::content_hash(as_chars(*column));
    return key;
}

std::string network_key(const NetworkStudy& network) {
    std::string key = fmt::format("{}", network.model->duration);
    for (const auto& [table, hash] : network.fingerprint) key += table + hash;
    const auto* recorded = std::get_if<std::shared_ptr<const NetworkFit>>(&network.fit);
    if (recorded == nullptr) return key;
    const NetworkFit& fit = **recorded;
    for (const FreeConstant& free : fit.free) key += fmt::format(" {},{},{}", free.name, free.min, free.max);
    return key + fmt::format(" {} {} {} {} ", fit.monitor, fit.variable, fit.error.value_or(0), fit.window) +
           device::content_hash(as_chars(fit.values));
}

}  // namespace

std::string fit_key(const Study& study) {
    std::string key = study.network ? network_key(*study.network) : "";
    for (const Dataset& dataset : study.datasets) key += dataset_key(dataset) + "\n";
    return device::content_hash(key);
}

std::filesystem::path history_file(const std::filesystem::path& study) {
    return study.extension() == ".toml" ? std::filesystem::path(study).replace_extension(".history")
                                        : std::filesystem::path(study) += ".history";
}

History relocated(History history, const std::filesystem::path& path, DataFiles& files) {
    const auto move = [&](std::filesystem::path& origin, std::initializer_list<std::string*> texts) {
        try {
            // A fit changes no path, so one reading serves for the study before it and after.
            const Study study = parse_study(**texts.begin(), origin, files);
            for (std::string* text : texts) *text = relocated(*text, study, path.parent_path());
            origin = path;
        } catch (const InputError&) {
            // Its paths still lead from its old place.
        }
    };
    for (FitRecord& fit : history.fits) move(fit.origin, {&fit.text, &fit.start_text});
    if (history.batch) move(history.batch->study_path, {&history.batch->study_text});
    return history;
}

}  // namespace concord::study
