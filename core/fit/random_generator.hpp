// Random numbers that are the same everywhere, as those of the standard library's distributions are not.
#pragma once

#include <cmath>
#include <numbers>
#include <random>

namespace concord::fit {

class RandomGenerator {
public:
    explicit RandomGenerator(std::uint64_t seed) : engine_(seed) {}

    /// Between 0 and 1, and neither.
    double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }
    std::size_t below(std::size_t count) { return engine_() % count; }
    bool chance(double probability) { return uniform() < probability; }

private:
    std::mt19937_64 engine_;
};

}  // namespace concord::fit
