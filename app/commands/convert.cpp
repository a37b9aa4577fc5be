#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/console.hpp"
#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/io/arrays/array_file.hpp"
#include "core/io/arrays/pvp.hpp"
#include "core/io/measurements/data_file.hpp"
#include "core/io/measurements/nxcansas.hpp"
#include "core/platform/files.hpp"

namespace concord::app {
namespace {

io::PvpFormat pvp_format(const ConvertOptions& options) {
    std::vector<io::PvpKind> kinds;
    if (options.is_shared) kinds.push_back(io::PvpKind::SharedWeights);
    if (options.is_local) kinds.push_back(io::PvpKind::LocalWeights);
    if (options.is_sparse) kinds.push_back(io::PvpKind::Sparse);
    if (options.is_binary) kinds.push_back(io::PvpKind::Binary);
    if (!io::is_pvp_file(options.output) && (!kinds.empty() || options.is_compressed))
        throw InputError("--shared, --local, --sparse, --binary and --compress are for writing a .pvp file");
    if (kinds.size() > 1) throw InputError("choose one of --shared, --local, --sparse and --binary");
    const io::PvpFormat format{kinds.empty() ? io::PvpKind::Dense : kinds[0], options.is_compressed};
    if (format.is_compressed && !holds_weights(format.kind))
        throw InputError("--compress is for weights; add --shared or --local");
    return format;
}

int convert_array(const ConvertOptions& options, io::PvpFormat format) {
    const auto& [input, output] = std::tie(options.input, options.output);
    if (options.entry > 0) throw InputError({input}, "this file holds one array; leave out --entry");
    if (!io::is_pvp_file(input) && !io::is_pvp_file(output)) return array_command({"a", {"a=" + input}, output});
    refuse_folder(output);
    if (would_replace(output, input)) throw InputError({output}, "this is the file being read; write to another");
    std::vector<std::string> warnings;
    const arrays::Array array = io::read_array_file(input, warnings);
    print_warnings(warnings);
    FileBatch batch;
    if (io::is_pvp_file(output)) {
        try {
            batch.add_streamed(output, [&](const Sink& sink) { io::write_pvp(array, format, sink); });
        } catch (const InputError& error) {
            throw InputError({input}, error.cause());
        }
    } else {
        io::add_array_file(batch, output, array, std::endian::native);
    }
    batch.commit();
    fmt::print("Wrote an array of shape {} to {}\n", arrays::describe(array.shape()), output);
    return 0;
}

}  // namespace

int convert_command(const ConvertOptions& options) {
    const auto& [input, output, entry] = std::tie(options.input, options.output, options.entry);
    const io::PvpFormat format = pvp_format(options);
    if (io::is_pvp_file(input) || lower_case(input).ends_with(".npy")) return convert_array(options, format);
    const std::string ending = lower_case(std::filesystem::path(output).extension().string());
    const bool is_hdf5 = ending == ".h5" || ending == ".hdf5" || ending == ".nxs";
    if (!is_hdf5 && !lower_case(output).ends_with(".csv"))
        throw InputError({output}, "a measurement is written as CSV or NXcanSAS; end the name in .csv or .h5");
    if (would_replace(output, input)) throw InputError({output}, "this is the file being read; write to another");
    const io::Measurement measurement = io::read_measurement(input, entry);
    print_warnings(measurement.warnings);
    if ((!measurement.dq_along.empty() && !is_hdf5) || !measurement.accepted_q.empty())
        print_warnings({output + " has no place for this file's resolution; fit the original to use it"});
    write_file(output, is_hdf5 ? io::to_nxcansas(measurement, output) : io::to_csv(measurement));
    fmt::print("Wrote {} points to {}{}\n", measurement.intensity.size(), output,
               measurement.entries > 1
                   ? fmt::format(" (entry {}; the file has {}, and --entry picks one)", entry, measurement.entries)
                   : "");
    return 0;
}

}  // namespace concord::app
