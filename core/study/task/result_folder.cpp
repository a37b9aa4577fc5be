#include "core/study/task/result_folder.hpp"

#include <fmt/core.h>

#include <set>

#include "core/base/text.hpp"
#include "core/study/task/fit_summary.hpp"
#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_name = "run.json";
constexpr std::size_t named_limit = 8;

/// Release 1.0 kept no list, but wrote a run's files at one time.
void add_files_of_same_time(const fs::path& folder, std::set<std::string>& names) {
    std::error_code unknown;
    const auto written = fs::last_write_time(folder / record_name, unknown);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown)) {
        const bool is_result = entry.path().extension() == ".csv" || entry.path().extension() == ".npy";
        if (is_result && std::chrono::abs(entry.last_write_time(unknown) - written) < std::chrono::seconds(1))
            names.insert(entry.path().filename().string());
    }
}

std::set<std::string> earlier_results(const fs::path& folder) {
    std::set<std::string> names(fit_files.begin(), fit_files.end());
    std::error_code unknown;
    try {
        const Json record = fs::exists(folder / record_name, unknown)
                                ? io::parse_json(read_file(folder / record_name, 64))
                                : Json::object();
        if (record.contains("device") && !record.contains("files")) add_files_of_same_time(folder, names);
        for (const char* list : {"files", "stale_files"}) {
            for (const Json& name : record.value(list, Json::array())) names.insert(name.get<std::string>());
        }
    } catch (const Json::exception&) {
        // It is not Concord's, and lists nothing.
    } catch (const InputError&) {
        // Likewise.
    }
    std::erase_if(names,
                  [&](const std::string& name) { return name == record_name || !fs::exists(folder / name, unknown); });
    return names;
}

}  // namespace

std::vector<std::string> commit_results(FileBatch& batch, const fs::path& folder, Json record) {
    const FolderLock lock(folder);
    std::set<std::string> stale = earlier_results(folder);
    for (const fs::path& file : batch.paths()) {
        stale.erase(file.filename().string());
        record["files"].push_back(file.filename().string());
    }
    record["files"].push_back(record_name);
    record["stale_files"] = stale;
    std::vector<std::string> warnings;
    if (!stale.empty()) {
        std::vector<std::string> named(stale.begin(), stale.end());
        std::ranges::stable_partition(named, [](const std::string& name) { return name == fit_files[0]; });
        named.resize(std::min(named.size(), named_limit));
        warnings.push_back(fmt::format(
            "{}{} {} stale: left in this folder by an earlier run, and no part of this one", join(named, ", "),
            stale.size() > named.size() ? fmt::format(" and {} more", stale.size() - named.size()) : "",
            stale.size() == 1 ? "is" : "are"));
        record["warnings"].push_back(warnings[0]);
    }
    batch.add(folder / record_name, io::json_text(record));
    batch.commit();
    return warnings;
}

std::vector<std::string> mark_results_stale(const fs::path& folder, const std::string& failure) {
    if (earlier_results(folder).empty()) return {};
    FileBatch none;
    return commit_results(none, folder,
                          {{"format", results_format},
                           {"version", CONCORD_VERSION},
                           {"complete", false},
                           {"warnings", Json::array({failure})}});
}

}  // namespace concord::study
