#include "core/study/network/stored_values.hpp"

#include <fmt/core.h>

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/device/kernel_cache.hpp"
#include "core/io/arrays/array_file.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/io/arrays/pvp.hpp"
#include "core/io/images/image_file.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;

std::string digest_of(const fs::path& path) {
    return device::content_hash(as_chars(map_file(path)->bytes()));
}

}  // namespace

bool is_array_file(const fs::path& path) {
    const std::string ending = lower_case(path.extension().string());
    return ending == ".pvp" || ending == ".npy";
}

network::StoredValues stored_array(const fs::path& path, std::vector<std::string>& warnings) {
    const arrays::Shape shape =
        io::is_pvp_file(path) ? io::PvpFile(path, warnings).shape() : io::read_npy(path, warnings).shape();
    const std::string digest = digest_of(path);
    return {.shape = shape, .digest = digest, .read = [=](const Control& /*control*/) {
                std::vector<std::string> given_before;
                const arrays::Array array = io::read_array_file(path, given_before);
                if (array.shape() != shape || digest_of(path) != digest)
                    throw InputError({path.string()},
                                     "this file has changed since the study was read; open the study again");
                return array.to_vector<double>();
            }};
}

network::StoredValues stored_array(const arrays::Array& array) {
    return {.shape = array.shape(),
            .digest = device::content_hash(as_chars(array.bytes)),
            .read = [array](const Control& /*control*/) { return array.to_vector<double>(); }};
}

network::StoredValues stored_images(const fs::path& path, const network::Extent& extent) {
    std::error_code unknown;
    if (!fs::exists(path, unknown))
        throw InputError({path.string()}, "there is no such file or folder; check the path");
    const bool is_folder = fs::is_directory(path, unknown);
    if (!is_folder && !io::is_image_file(path))
        throw InputError({path.string()},
                         "expected a folder of images, or a file that ends in .npy, .pvp, .png or .jpg");
    const std::vector<fs::path> files = is_folder ? io::images_in(path) : std::vector{path};
    if (extent.features != 1 && extent.features != 3 && extent.features != 4)
        throw InputError({path.string()},
                         fmt::format("images give 1 feature (grey), 3 (colour) or 4 (with opacity), and "
                                     "the layer has {}",
                                     extent.features));
    // A folder is read again at each edit, so its files are known by their names and sizes.
    std::string listing = is_folder ? "" : digest_of(path);
    for (const fs::path& file : is_folder ? files : std::vector<fs::path>{})
        listing += fmt::format("{}/{}/", file.filename().string(), fs::file_size(file, unknown));
    return {.shape = {std::ssize(files), extent.rows, extent.columns, extent.features},
            .digest = device::content_hash(listing),
            .read = [=](const Control& control) {
                std::vector<double> frames;
                frames.reserve(files.size() * extent.size());
                control.begin("loading images");
                for (const fs::path& file : files) {
                    control.throw_if_stopped();
                    control.report(static_cast<double>(&file - files.data()) / static_cast<double>(files.size()));
                    const std::vector<double> frame =
                        io::fitted(io::read_image(file), extent.rows, extent.columns, extent.features);
                    frames.insert(frames.end(), frame.begin(), frame.end());
                }
                return frames;
            }};
}

}  // namespace concord::study
