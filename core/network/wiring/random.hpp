// Random numbers that depend only on the seed and on what they are for: Philox4x32-10 (Salmon et al. 2011).
//
// The key is the seed, and the counter is (draw, tick, stream). Each draw gives four words, which go to four elements
// that are 32 apart, so that a vector of neighbours makes the numbers of four vectors at once.
#pragma once

#include <array>
#include <cstdint>

namespace concord::network {

constexpr int draws_in_tile = 32;
constexpr int tile_size = 4 * draws_in_tile;

using Words = std::array<std::uint32_t, 4>;

Words random_words(std::uint64_t seed, std::int64_t stream, std::uint32_t tick, std::uint32_t draw);

/// Strictly between 0 and 1.
inline double uniform_of(std::uint32_t word) {
    return ((word >> 1U) + 0.5) * 0x1p-31;
}

/// By Box and Muller's method, each pair of words gives two.
double normal_of(const Words& words, int which);

/// NaN for a mean that is negative or over 10⁹.
double poisson_quantile(double mean, double uniform);

}  // namespace concord::network
