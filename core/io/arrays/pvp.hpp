// PetaVision's PVP files of activity and of weights.
#pragma once

#include "core/arrays/array.hpp"
#include "core/platform/files.hpp"

namespace concord::io {

enum class PvpKind { Binary = 2, LocalWeights = 3, Dense = 4, SharedWeights = 5, Sparse = 6 };

inline bool holds_weights(PvpKind kind) {
    return kind == PvpKind::LocalWeights || kind == PvpKind::SharedWeights;
}

class PvpFile {
public:
    /// Checks that the file is whole, and unpacks nothing. These throw InputError.
    PvpFile(std::filesystem::path path, std::vector<std::string>& warnings);

    /// Activity: (frames, rows, columns, features). Weights, of the last frame: (arbors, kernel rows, kernel columns,
    /// source features, patch rows, patch columns, target features).
    const arrays::Shape& shape() const { return shape_; }
    /// Float32, or Int32 where the file has that.
    arrays::Array read() const;

private:
    struct Header;
    class Cursor;

    Header header_at(Cursor& cursor) const;
    void find_activity(const Header& header, Cursor& cursor, std::vector<std::string>& warnings);
    void find_weights(const Header& header, Cursor& cursor);
    std::vector<float> read_activity(Cursor& cursor) const;
    std::vector<float> read_weights(Cursor& cursor) const;

    std::filesystem::path path_;
    std::shared_ptr<const Pages> pages_;
    PvpKind kind_ = PvpKind::Dense;
    int value_type_ = 0;
    arrays::Shape shape_;
    /// Of the first frame of activity, or the last of weights.
    std::size_t start_ = 0;
    std::array<float, 2> range_{};
};

struct PvpFormat {
    PvpKind kind = PvpKind::Dense;
    /// Of weights: a byte for each.
    bool is_compressed = false;
};

/// Throws InputError, without a place, for an array that the format cannot hold.
void write_pvp(const arrays::Array& array, PvpFormat format, const Sink& sink);

}  // namespace concord::io
