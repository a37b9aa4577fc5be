#include "core/io/arrays/array_file.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/io/arrays/pvp.hpp"
#include "core/io/text/csv.hpp"

namespace concord::io {
namespace {

struct ArrayFormat {
    std::string_view ending;
    std::size_t rank_limit;
    void (*write)(const arrays::Array&, std::endian, const Sink&);
};

constexpr auto array_formats = std::to_array<ArrayFormat>(
    {{".npy", arrays::rank_limit, write_npy},
     {".csv", 2, [](const arrays::Array& array, std::endian, const Sink& sink) { write_csv(array, sink); }}});

const ArrayFormat& format_for(const std::filesystem::path& path, const arrays::Shape& shape) {
    for (const ArrayFormat& format : array_formats) {
        if (!lower_case(path.string()).ends_with(format.ending)) continue;
        if (shape.size() <= format.rank_limit) return format;
        throw InputError({path.string()},
                         fmt::format("a {} file holds at most {} dimensions, and the shape is {}; write "
                                     ".npy, or take a slice",
                                     format.ending, format.rank_limit, arrays::describe(shape)));
    }
    throw InputError({path.string()}, "end the name in .npy or .csv");
}

}  // namespace

bool is_pvp_file(const std::filesystem::path& path) {
    return lower_case(path.string()).ends_with(".pvp");
}

arrays::Array read_array_file(const std::filesystem::path& path, std::vector<std::string>& warnings) {
    return is_pvp_file(path) ? PvpFile(path, warnings).read() : read_npy(path, warnings);
}

void check_array_file(const std::filesystem::path& path, const arrays::Shape& shape) {
    format_for(path, shape);
}

void add_array_file(FileBatch& batch, const std::filesystem::path& path, const arrays::Array& array,
                    std::endian byte_order, const Control& control) {
    const ArrayFormat& format = format_for(path, array.shape());
    batch.add_streamed(path, [&](const Sink& sink) {
        format.write(array, byte_order, [&](std::string_view part) {
            control.throw_if_stopped();
            sink(part);
        });
    });
}

}  // namespace concord::io
