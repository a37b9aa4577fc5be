#include "core/study/fit/bands.hpp"

#include <algorithm>
#include <numeric>

namespace concord::study {
namespace {

constexpr std::size_t band_sample_limit = 400;
constexpr std::size_t least_band_samples = 40;
constexpr std::size_t band_value_limit = 20'000'000;

}  // namespace

std::vector<Band> credible_bands(Objective& objective, const fit::Posterior& posterior) {
    const std::vector<std::size_t> lengths = objective.curve_lengths();
    const std::size_t samples = posterior.chi2.size();
    const std::size_t count =
        std::min({band_sample_limit, samples, band_value_limit / std::reduce(lengths.begin(), lengths.end())});
    fit::Points points(count);
    for (std::size_t k = 0; k < count; ++k) {
        // Evenly through time, and round the chains.
        const std::size_t generation = k * (samples / posterior.chains) / count;
        for (const fit::Point& column : posterior.samples)
            points[k].push_back(column[generation * posterior.chains + k % posterior.chains]);
    }
    fit::Points curves = count < least_band_samples ? fit::Points{} : objective.curves(points);
    std::erase_if(curves, [](const fit::Point& curve) {
        return curve.empty() || std::ranges::any_of(curve, [](double value) { return std::isnan(value); });
    });
    if (curves.size() < least_band_samples) return {};

    std::vector<Band> bands;
    fit::Point values(curves.size());
    std::size_t position = 0;
    for (const std::size_t length : lengths) {
        Band& band = bands.emplace_back();
        for (; band.lower.size() < length; ++position) {
            std::ranges::transform(curves, values.begin(), [&](const fit::Point& curve) { return curve[position]; });
            std::ranges::sort(values);
            band.lower.push_back(fit::quantile(values, fit::quantile_levels.front()));
            band.upper.push_back(fit::quantile(values, fit::quantile_levels.back()));
        }
    }
    return bands;
}

}  // namespace concord::study
