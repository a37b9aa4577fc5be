// The fields of a PVP header, in the order and the sizes that a file has them.
#pragma once

#include <bit>
#include <cstdint>

namespace concord::io::pvp {

static_assert(std::endian::native == std::endian::little, "PVP files are little-endian");

constexpr std::int32_t bytes = 1;
constexpr std::int32_t integers = 2;
constexpr std::int32_t reals = 3;
/// Of an index and a real.
constexpr std::int32_t pairs = 4;

constexpr int value_limit = 1'000'000'000;

/// Before a patch's values: its used columns and rows, and their offset.
constexpr int patch_header_size = 8;

struct Header {
    std::int32_t size = 0;
    std::int32_t words = 0;
    std::int32_t kind = 0;
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    std::int32_t features = 0;
    std::int32_t records = 1;
    std::int32_t record_size = 0;
    std::int32_t value_size = 0;
    std::int32_t value_type = 0;
    std::int32_t processes_across = 1;
    std::int32_t processes_down = 1;
    std::int32_t extended_columns = 0;
    std::int32_t extended_rows = 0;
    std::int32_t first_column = 0;
    std::int32_t first_row = 0;
    std::int32_t batch = 1;
    /// Of weights, the arbors.
    std::int32_t frames = 0;
    double time = 0;
};
static_assert(sizeof(Header) == 80);

/// Follows the header in a file of weights.
struct WeightHeader {
    std::int32_t patch_columns = 0;
    std::int32_t patch_rows = 0;
    std::int32_t patch_features = 0;
    float least = 0;
    float greatest = 0;
    std::int32_t patches = 0;
};
static_assert(sizeof(WeightHeader) == 24);

}  // namespace concord::io::pvp
