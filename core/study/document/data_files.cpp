#include "core/study/document/data_files.hpp"

#include "core/base/errors.hpp"
#include "core/io/measurements/data_file.hpp"

namespace concord::study {

std::shared_ptr<const io::Measurement> DataFiles::read(const std::filesystem::path& path, std::size_t entry) {
    if (const auto found = held.find(path); found != held.end()) {
        if (entry == 0 && found->second.index() == 1) return std::get<1>(found->second);
        throw InputError("a dataset in memory is one curve or image, with its q");
    }
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(path, missing);
    Known& known = known_[{path, entry}];
    if (missing || !known.measurement || known.written != written) {
        known = {written, std::make_shared<const io::Measurement>(io::read_measurement(path, entry))};
    }
    return known.measurement;
}

const arrays::Array* DataFiles::held_array(const std::filesystem::path& path) const {
    const auto found = held.find(path);
    return found == held.end() ? nullptr : std::get_if<arrays::Array>(&found->second);
}

}  // namespace concord::study
