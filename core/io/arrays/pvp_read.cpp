#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/io/arrays/pvp.hpp"
#include "core/io/arrays/pvp_layout.hpp"

namespace concord::io {
namespace {

/// A file without frames counts as one, so that its other sizes are held to the limit too.
double count_of(const arrays::Shape& shape) {
    double count = 1;
    for (const arrays::Index size : shape) count *= static_cast<double>(std::max<arrays::Index>(size, 1));
    return count;
}

int size_of_value(int type) {
    return type == pvp::bytes ? 1 : 4;
}

}  // namespace

struct PvpFile::Header : pvp::Header, pvp::WeightHeader {};

class PvpFile::Cursor {
public:
    Cursor(const PvpFile& file, std::size_t start) : position(start), file_(file), bytes_(file.pages_->bytes()) {}

    [[noreturn]] void fail(const std::string& cause) const { throw InputError({file_.path_.string()}, cause); }
    [[noreturn]] void fail_as_damaged(const std::string& cause) const {
        fail(cause + "; the file is damaged, or is no PVP file");
    }
    bool is_at_end() const { return position == bytes_.size(); }

    void skip(double count, std::string_view what) {
        if (count > static_cast<double>(bytes_.size() - position))
            fail(fmt::format(
                "the file is cut short in {}: expected {:.0f} bytes at least, and found {}; get a whole copy", what,
                static_cast<double>(position) + count, bytes_.size()));
        position += static_cast<std::size_t>(count);
    }

    template <typename T>
    T take(std::string_view what = "its values") {
        skip(sizeof(T), what);
        T value;
        std::memcpy(&value, &bytes_[position - sizeof(T)], sizeof(T));
        return value;
    }

    std::size_t position;

private:
    const PvpFile& file_;
    std::span<const std::byte> bytes_;
};

PvpFile::Header PvpFile::header_at(Cursor& cursor) const {
    const std::size_t start = cursor.position;
    Header header{cursor.take<pvp::Header>("a header"), {}};
    if (header.kind < static_cast<int>(PvpKind::Binary) || header.kind > static_cast<int>(PvpKind::Sparse))
        cursor.fail_as_damaged(fmt::format("expected a file type from 2 to 6, and found {}", header.kind));
    const auto kind = static_cast<PvpKind>(header.kind);
    if (start > 0 && kind != kind_)
        cursor.fail_as_damaged(fmt::format("expected the file type {} at byte {}, and found {}",
                                           static_cast<int>(kind_), start, header.kind));
    if (holds_weights(kind)) static_cast<pvp::WeightHeader&>(header) = cursor.take<pvp::WeightHeader>("a header");
    const auto taken = static_cast<int>(cursor.position - start);
    if (header.size < taken || header.size != 4L * header.words)
        cursor.fail_as_damaged(fmt::format("expected a header of {} bytes and {} words, and found {} and {}", taken,
                                           taken / 4, header.size, header.words));
    cursor.skip(header.size - taken, "a header");
    if (header.columns < 1 || header.rows < 1 || header.features < 1 || header.frames < 0)
        cursor.fail_as_damaged(
            fmt::format("expected sizes above 0, and found {} rows, {} columns, {} features and {} frames", header.rows,
                        header.columns, header.features, header.frames));
    if (header.processes_across > 1 || header.processes_down > 1)
        cursor.fail("this file is laid out for several processes; save it again with a current PetaVision");
    if (kind == PvpKind::Binary || kind == PvpKind::Sparse) return header;
    const int type = header.value_type;
    if (type != pvp::bytes && type != pvp::reals && (type != pvp::integers || holds_weights(kind)))
        cursor.fail_as_damaged(
            fmt::format("expected the value type 1{} or 3, and found {}", holds_weights(kind) ? "" : ", 2", type));
    if (header.value_size != size_of_value(type))
        cursor.fail_as_damaged(
            fmt::format("expected {} byte(s) a value, and found {}", size_of_value(type), header.value_size));
    return header;
}

PvpFile::PvpFile(std::filesystem::path path, std::vector<std::string>& warnings)
    : path_(std::move(path)), pages_(map_file(path_)) {
    Cursor cursor(*this, 0);
    const Header header = header_at(cursor);
    kind_ = static_cast<PvpKind>(header.kind);
    if (holds_weights(kind_)) {
        find_weights(header, cursor);
        while (!cursor.is_at_end()) find_weights(header_at(cursor), cursor);
    } else {
        find_activity(header, cursor, warnings);
    }
    if (count_of(shape_) > pvp::value_limit)
        cursor.fail(
            fmt::format("the shape {} is over the limit of {} values", arrays::describe(shape_), pvp::value_limit));
}

void PvpFile::find_activity(const Header& header, Cursor& cursor, std::vector<std::string>& warnings) {
    shape_ = {1, header.rows, header.columns, header.features};
    value_type_ = header.value_type;
    start_ = cursor.position;
    const double size = count_of(shape_);
    arrays::Index frames = 0;
    for (; frames < header.frames || !cursor.is_at_end(); ++frames) {
        const std::string what =
            fmt::format("frame {} of {}", frames + 1, std::max<arrays::Index>(header.frames, frames + 1));
        cursor.skip(sizeof(double), what);
        const double count = kind_ == PvpKind::Dense ? size : cursor.take<std::int32_t>(what);
        if (count < 0 || count > size)
            cursor.fail_as_damaged(
                fmt::format("expected up to {:.0f} values in {}, and found {:.0f}", size, what, count));
        cursor.skip(count * (kind_ == PvpKind::Dense ? header.value_size : (kind_ == PvpKind::Sparse ? 8 : 4)), what);
    }
    shape_[0] = frames;
    if (frames > header.frames)
        warnings.push_back(fmt::format("{}: the header counts {} frames, and the file has {}; all are read",
                                       path_.string(), header.frames, frames));
}

void PvpFile::find_weights(const Header& header, Cursor& cursor) {
    if (std::min({header.patch_rows, header.patch_columns, header.patch_features, header.patches, header.frames}) < 1)
        cursor.fail_as_damaged(
            fmt::format("expected sizes above 0, and found {} arbors of {} patches of {} by {} by {}", header.frames,
                        header.patches, header.patch_rows, header.patch_columns, header.patch_features));
    std::array<arrays::Index, 2> kernels{header.extended_rows, header.extended_columns};
    const auto are_all = [&] {
        return kernels[0] > 0 && kernels[1] > 0 &&
               count_of({kernels[0], kernels[1], header.features}) == header.patches;
    };
    // Older files give the layer's size there.
    if (!are_all()) kernels.fill(std::lround(std::sqrt(1.0 * header.patches / header.features)));
    if (!are_all())
        cursor.fail_as_damaged(
            fmt::format("expected {} by {} by {} patches, or a square of kernels, and found {} patches",
                        header.extended_rows, header.extended_columns, header.features, header.patches));
    const arrays::Shape patch{header.patch_rows, header.patch_columns, header.patch_features};
    shape_ = {header.frames, kernels[0], kernels[1], header.features, patch[0], patch[1], patch[2]};
    value_type_ = header.value_type;
    range_ = {header.least, header.greatest};
    if (value_type_ == pvp::bytes && !(std::isfinite(range_[0]) && std::isfinite(range_[1]) && range_[0] <= range_[1]))
        cursor.fail_as_damaged(
            fmt::format("expected a minimum and a maximum, and found {} and {}", range_[0], range_[1]));
    start_ = cursor.position;
    cursor.skip(1.0 * header.frames * header.patches * (pvp::patch_header_size + count_of(patch) * header.value_size),
                "the weights");
}

std::vector<float> PvpFile::read_activity(Cursor& cursor) const {
    const arrays::Index size = shape_[1] * shape_[2] * shape_[3];
    std::vector<float> values(shape_[0] * size);
    for (arrays::Index frame = 0; frame < shape_[0]; ++frame) {
        cursor.take<double>();
        const arrays::Index count = kind_ == PvpKind::Dense ? size : cursor.take<std::int32_t>();
        for (arrays::Index k = 0; k < count; ++k) {
            const arrays::Index index = kind_ == PvpKind::Dense ? k : cursor.take<std::int32_t>();
            if (index < 0 || index >= size)
                cursor.fail_as_damaged(
                    fmt::format("expected an index under {} in frame {}, and found {}", size, frame + 1, index));
            float& value = values[frame * size + index];
            if (kind_ == PvpKind::Binary) {
                value = 1;
            } else if (kind_ == PvpKind::Dense && value_type_ == pvp::bytes) {
                value = cursor.take<std::uint8_t>();
            } else {
                value = cursor.take<float>();
            }
        }
    }
    return values;
}

std::vector<float> PvpFile::read_weights(Cursor& cursor) const {
    const arrays::Index patch_size = shape_[4] * shape_[5] * shape_[6];
    const double span = static_cast<double>(range_[1]) - range_[0];
    std::vector<float> values(arrays::size_of(shape_));
    for (arrays::Index k = 0; k < std::ssize(values); ++k) {
        if (k % patch_size == 0) cursor.skip(pvp::patch_header_size, "a patch");
        values[k] = value_type_ == pvp::bytes
                        ? static_cast<float>(range_[0] + cursor.take<std::uint8_t>() / 255.0 * span)
                        : cursor.take<float>();
    }
    return values;
}

arrays::Array PvpFile::read() const {
    Cursor cursor(*this, start_);
    if (const auto needed = static_cast<std::uint64_t>(8 * count_of(shape_)); needed > usable_memory())
        cursor.fail(fmt::format("unpacking this needs {} of memory, and there is {}", describe_bytes(needed),
                                describe_bytes(usable_memory())));
    const std::vector<float> values = holds_weights(kind_) ? read_weights(cursor) : read_activity(cursor);
    // Integers have only been copied, as the same four bytes.
    const bool is_whole = kind_ == PvpKind::Dense && value_type_ == pvp::integers;
    return arrays::Array::of(is_whole ? arrays::Type::Int32 : arrays::Type::Float32, std::as_bytes(std::span(values)),
                             shape_);
}

}  // namespace concord::io
