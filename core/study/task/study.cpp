#include "core/study/task/study.hpp"

#include <algorithm>
#include <set>

#include "core/base/stopwatch.hpp"
#include "core/io/images/image_file.hpp"
#include "core/study/document/document.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

/// By the time of their last change, so that each of many results is compared with few of many inputs.
class ReadFiles {
public:
    explicit ReadFiles(const Study& study) {
        const std::vector<fs::path> inputs = study.input_files();
        for (const fs::path& file : std::set(inputs.begin(), inputs.end())) files_.emplace(changed(file), file);
        files_.emplace(changed(study.path), study.path);
    }

    void refuse_to_overwrite(const fs::path& output) const {
        std::error_code missing;
        const fs::path target = write_target(output);
        if (fs::exists(target, missing) && (has(target) || (io::is_image_file(target) && has(target.parent_path()))))
            throw InputError({output.string()},
                             "the study reads this file, and a result would replace it; write the results elsewhere");
    }

private:
    static fs::file_time_type changed(const fs::path& file) {
        std::error_code missing;
        return fs::last_write_time(file, missing);
    }

    bool has(const fs::path& file) const {
        std::error_code missing;
        const auto [first, end] = files_.equal_range(changed(file));
        return std::any_of(first, end, [&](const auto& known) { return fs::equivalent(known.second, file, missing); });
    }

    std::multimap<fs::file_time_type, fs::path> files_;
};

[[noreturn]] void refuse_to_fit(const Study& study) {
    throw InputError({study.path.string()}, "this kind of study has nothing to fit; run it instead");
}

}  // namespace

double Study::time_sample(const Target& target, double /*repeats*/, const Control& control) const {
    const Stopwatch watch;
    start_run(target, {}, control)->run(control);
    return watch.seconds();
}

void Study::add_to(verify::Plan& /*plan*/) const {
    throw InputError({path.string()}, "the suite has no cases for this kind of study; verify the device without it");
}

FitPlan Study::plan_fit(FitMethod /*method*/) const {
    refuse_to_fit(*this);
}

std::unique_ptr<Objective> Study::objective(const FitPlan& /*plan*/, const Target& /*target*/,
                                            const Control& /*control*/, std::size_t /*width*/) const {
    refuse_to_fit(*this);
}

std::unique_ptr<Task> Study::run_at(const Results& /*fitted*/, const Target& /*target*/,
                                    const fs::path& /*folder*/) const {
    refuse_to_fit(*this);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the overrides edit it
std::string Study::with_fitted_values(std::string /*text*/, const FitSummary& /*fit*/) const {
    refuse_to_fit(*this);
}

std::vector<fs::path> Study::input_files() const {
    std::vector<fs::path> inputs;
    inputs.reserve(files.size());
    for (const auto& entry : files) inputs.push_back(entry.second);
    return inputs;
}

std::string Study::relocated(std::string text, const fs::path& folder) const {
    for (const auto& [field, file] : files) text = with_value(text, field, toml_string(path_from(folder, file)));
    return text;
}

void refuse_to_overwrite_input(const Study& study, const fs::path& output) {
    ReadFiles(study).refuse_to_overwrite(output);
}

void check_result_folder(const Study& study, const fs::path& folder) {
    std::error_code missing;
    if (fs::exists(folder, missing) && !fs::is_directory(folder, missing)) {
        throw InputError({folder.string()}, "this is a file; name a folder for the results");
    }
    const ReadFiles inputs(study);
    for (const std::string& file : study.result_files()) inputs.refuse_to_overwrite(folder / file);
    require_writable(folder);
}

}  // namespace concord::study
