#include "core/study/history/history.hpp"

#include "core/device/kernel_cache.hpp"

namespace concord::study {

std::string fit_key(const Study& study) {
    return device::content_hash(study.identity());
}

std::filesystem::path history_file(const std::filesystem::path& study) {
    return study.extension() == ".toml" ? std::filesystem::path(study).replace_extension(".history")
                                        : std::filesystem::path(study) += ".history";
}

History relocated(History history, const std::filesystem::path& path, const std::shared_ptr<DataFiles>& files) {
    const auto move = [&](std::filesystem::path& origin, std::initializer_list<std::string*> texts) {
        try {
            // A fit changes no path, so one reading serves for the study before it and after.
            const auto study = read_study({**texts.begin(), origin, {}, files});
            for (std::string* text : texts) *text = study->relocated(*text, path.parent_path());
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
