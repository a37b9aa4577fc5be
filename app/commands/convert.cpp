#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/base/errors.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/io/data_file.hpp"

namespace concord::app {
namespace {

int convert_array(const std::string& input, const std::string& output, std::size_t entry) {
    if (entry > 0) throw InputError({input}, "a .npy file holds one array; leave out --entry");
    return array_command({"a", {"a=" + input}, output});
}

}  // namespace

int convert_command(const std::string& input, const std::string& output, std::size_t entry) {
    if (lower_case(input).ends_with(".npy")) return convert_array(input, output, entry);
    if (!lower_case(output).ends_with(".csv"))
        throw InputError({output}, "this version writes only CSV; end the name in .csv");
    if (would_replace(output, input)) throw InputError({output}, "this is the file being read; write to another");
    const io::Measurement measurement = io::read_measurement(input, entry);
    print_warnings(measurement.warnings);
    write_file(output, io::to_csv(measurement));
    fmt::print("Wrote {} points to {}{}\n", measurement.intensity.size(), output,
               measurement.entries > 1
                   ? fmt::format(" (entry {}; the file has {}, and --entry picks one)", entry, measurement.entries)
                   : "");
    return 0;
}

}  // namespace concord::app
