#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <utility>

#include "core/base/errors.hpp"
#include "core/io/arrays/pvp.hpp"
#include "core/io/arrays/pvp_layout.hpp"

namespace concord::io {
namespace {

template <typename T>
void append(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

std::vector<float> narrowed(const arrays::Array& array, PvpFormat format) {
    std::vector<float> values;
    values.reserve(array.layout.size());
    array.for_each_position([&](arrays::Index position) {
        const auto value = array.at<double>(position);
        const auto refuse = [&](const char* cause) {
            throw InputError(fmt::format("value {} is {}, {}", values.size(), value, cause));
        };
        if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max())
            refuse("which is too large for a PVP file's float32");
        if (format.is_compressed && !std::isfinite(value)) refuse("which cannot be compressed");
        if (format.kind == PvpKind::Binary && value != 0 && value != 1) refuse("and a binary file holds only 0 and 1");
        values.push_back(static_cast<float>(value));
    });
    return values;
}

/// Both kinds of array start with their frames or arbors, and then their rows, columns and features.
pvp::Header header_of(const arrays::Shape& shape, PvpKind kind, int size) {
    const auto at = [&](int axis) { return static_cast<std::int32_t>(shape[axis]); };
    return {.size = size,
            .words = size / 4,
            .kind = static_cast<int>(kind),
            .columns = at(2),
            .rows = at(1),
            .features = at(3),
            .value_size = 4,
            .value_type = pvp::reals,
            .extended_columns = at(2),
            .extended_rows = at(1),
            .frames = at(0)};
}

void write_activity(const arrays::Shape& shape, std::span<const float> values, PvpKind kind, const Sink& sink) {
    const auto size = static_cast<int>(shape[1] * shape[2] * shape[3]);
    pvp::Header header = header_of(shape, kind, sizeof(pvp::Header));
    if (kind == PvpKind::Dense) header.record_size = size;
    if (kind == PvpKind::Binary) header.value_type = pvp::integers;
    if (kind == PvpKind::Sparse) std::tie(header.value_size, header.value_type) = std::pair{8, pvp::pairs};
    std::string bytes;
    append(bytes, header);
    sink(bytes);
    for (int number = 0; number < header.frames; ++number) {
        const std::span frame = values.subspan(static_cast<std::size_t>(number) * size, size);
        bytes.clear();
        append<double>(bytes, number);
        if (kind != PvpKind::Dense)
            append(bytes, static_cast<std::int32_t>(size - std::count(frame.begin(), frame.end(), 0.0F)));
        for (std::int32_t k = 0; k < size; ++k) {
            if (kind != PvpKind::Dense && frame[k] == 0) continue;
            if (kind != PvpKind::Dense) append(bytes, k);
            if (kind != PvpKind::Binary) append(bytes, frame[k]);
        }
        sink(bytes);
    }
}

void write_weights(const arrays::Shape& shape, std::span<const float> values, PvpFormat format, const Sink& sink) {
    if (!std::in_range<std::uint16_t>(std::max(shape[4], shape[5])))
        throw InputError("a PVP file's patches have at most 65535 rows and columns");
    const auto [least, greatest] = std::ranges::minmax(values);
    const pvp::WeightHeader more{static_cast<int>(shape[5]),
                                 static_cast<int>(shape[4]),
                                 static_cast<int>(shape[6]),
                                 least,
                                 greatest,
                                 static_cast<int>(shape[1] * shape[2] * shape[3])};
    const std::size_t patch_size = shape[4] * shape[5] * shape[6];
    pvp::Header header = header_of(shape, format.kind, sizeof(pvp::Header) + sizeof(more));
    if (format.is_compressed) std::tie(header.value_size, header.value_type) = std::pair{1, pvp::bytes};
    header.records = header.frames;
    const std::size_t record_size = more.patches * (pvp::patch_header_size + patch_size * header.value_size);
    header.record_size = std::in_range<std::int32_t>(record_size) ? static_cast<std::int32_t>(record_size) : 0;
    std::string bytes;
    append(bytes, header);
    append(bytes, more);
    const double span = static_cast<double>(greatest) - least;
    for (std::size_t first = 0; first < values.size(); first += patch_size) {
        append(bytes, static_cast<std::uint16_t>(more.patch_columns));
        append(bytes, static_cast<std::uint16_t>(more.patch_rows));
        append(bytes, std::uint32_t{0});
        for (const double value : values.subspan(first, patch_size)) {
            if (format.is_compressed) {
                append(bytes, static_cast<std::uint8_t>(span > 0 ? std::lround(255 * (value - least) / span) : 0));
            } else {
                append(bytes, static_cast<float>(value));
            }
        }
        if (bytes.size() > 1 << 20) sink(std::exchange(bytes, {}));
    }
    sink(bytes);
}

}  // namespace

void write_pvp(const arrays::Array& array, PvpFormat format, const Sink& sink) {
    const arrays::Shape& shape = array.shape();
    const bool is_weights = holds_weights(format.kind);
    if (shape.size() != (is_weights ? 7 : 4)) {
        throw InputError(fmt::format(
            "expected {}, and found the shape {}{}",
            is_weights ? "weights, which have 7 axes" : "activity, of the shape (frames, rows, columns, features)",
            arrays::describe(shape), shape.size() == 7 ? "; for weights, add --shared or --local" : ""));
    }
    if (array.layout.size() == 0 || array.layout.size() > pvp::value_limit)
        throw InputError(
            fmt::format("expected from 1 to {} values, and found {}", pvp::value_limit, array.layout.size()));
    const std::vector<float> values = narrowed(array, format);
    is_weights ? write_weights(shape, values, format, sink) : write_activity(shape, values, format.kind, sink);
}

}  // namespace concord::io
