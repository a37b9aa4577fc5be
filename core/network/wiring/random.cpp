#include "core/network/wiring/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace concord::network {

Words random_words(std::uint64_t seed, std::int64_t stream, std::uint32_t tick, std::uint32_t draw) {
    const auto low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    const auto name = static_cast<std::uint64_t>(stream);
    const auto words = r123::Philox4x32()({{draw, tick, low(name), low(name >> 32U)}}, {{low(seed), low(seed >> 32U)}});
    return {words[0], words[1], words[2], words[3]};
}

double normal_of(const Words& words, int which) {
    const int pair = which / 2 * 2;
    const double angle = 2 * std::numbers::pi * uniform_of(words.at(pair + 1));
    return std::sqrt(-2 * std::log(uniform_of(words.at(pair)))) * (which == pair ? std::cos(angle) : std::sin(angle));
}

double poisson_quantile(double mean, double uniform) {
    if (std::isnan(mean) || mean < 0 || mean > poisson_mean_limit) return NAN;
    const double reach = poisson_reach * (std::sqrt(mean) + 1);
    const double first = std::max(std::floor(mean - reach), 0.0);
    const auto count = static_cast<int>(mean + reach - first) + 1;
    // Ratios of neighbouring chances need no factorial, and stay in range.
    double total = 0;
    double weight = 1;
    for (int k = 0; k < count; weight *= mean / (first + ++k)) total += weight;
    double rest = uniform * total;
    int passed = 0;
    for (weight = 1; passed < count && weight < rest; weight *= mean / (first + ++passed)) rest -= weight;
    return first + passed;
}

}  // namespace concord::network
