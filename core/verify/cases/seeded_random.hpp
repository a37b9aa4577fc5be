// Seeded random numbers that are the same with every standard library.
#pragma once

#include <cmath>
#include <random>
#include <string_view>
#include <vector>

namespace concord::verify {

class SeededRandom {
public:
    /// Each name has a sequence of its own, so a case is the same whichever others run.
    SeededRandom(std::uint32_t seed, std::string_view name) {
        std::vector<std::uint32_t> words{seed};
        words.insert(words.end(), name.begin(), name.end());
        std::seed_seq sequence(words.begin(), words.end());
        engine_.seed(sequence);
    }

    std::uint64_t bits() { return engine_(); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(bits() >> 11U) * 0x1p-53;
    }
    /// Even on a logarithmic scale.
    double scaled(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }

private:
    std::mt19937_64 engine_;
};

}  // namespace concord::verify
