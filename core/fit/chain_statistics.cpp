// R-hat and the effective size are those of split chains, by rank, so that heavy tails do not hide a disagreement.
#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/fit/posterior.hpp"

namespace concord::fit {
namespace {

double mean_of(std::span<const double> values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The normal quantile of each value's rank. Equal values, as from a refused step, share theirs.
Point normal_scores(std::span<const double> values) {
    using namespace boost::math::policies;
    std::vector<std::pair<double, std::size_t>> order(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) order[k] = {values[k], k};
    std::ranges::sort(order);
    Point scores(values.size());
    for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
        while (end < order.size() && order[end].first == order[first].first) ++end;
        const double rank = static_cast<double>(first + end + 1) / 2;
        const double level = (rank - 0.375) / (static_cast<double>(values.size()) + 0.25);
        const double score = std::numbers::sqrt2 * boost::math::erf_inv(2 * level - 1, policy<promote_double<false>>());
        for (std::size_t k = first; k < end; ++k) scores[order[k].second] = score;
    }
    return scores;
}

class SplitChains {
public:
    SplitChains(std::span<const double> samples, std::size_t chains)
        : length_(samples.size() / chains / 2), halves_(2 * chains, Point(length_)) {
        Point means;
        for (std::size_t h = 0; h < halves_.size(); ++h) {
            for (std::size_t t = 0; t < length_; ++t)
                halves_[h][t] = samples[(h / chains * length_ + t) * chains + h % chains];
            means.push_back(mean_of(halves_[h]));
            for (double& value : halves_[h]) value -= means.back();
        }
        const double grand_mean = mean_of(means);
        double between = 0;
        for (const double mean : means)
            between += std::pow(mean - grand_mean, 2) / static_cast<double>(means.size() - 1);
        pooled_ = autocovariance(0) + between;
        within_ = autocovariance(0) * static_cast<double>(length_) / static_cast<double>(length_ - 1);
    }

    double r_hat() const { return within_ > 0 ? std::sqrt(pooled_ / within_) : HUGE_VAL; }

    /// Autocorrelations are summed in pairs, while those stay positive, and none above the one before.
    double effective_size() const {
        if (within_ == 0) return 0;
        const auto correlation = [&](std::size_t lag) {
            return lag == 0 ? 1 : 1 - (within_ - autocovariance(lag)) / pooled_;
        };
        double time = -1;
        double pair = HUGE_VAL;
        // Far out, one pair stands for its neighbours too, so that chains that never mix take little time.
        for (std::size_t lag = 0, pairs = 1; lag + 1 < length_; lag += 2 * pairs) {
            pairs = 1 + lag / 64;
            pair = std::min(pair, correlation(lag) + correlation(lag + 1));
            if (pair <= 0) break;
            time += 2 * pair * static_cast<double>(pairs);
        }
        return count() / std::max(time, 1.0);
    }

private:
    double count() const { return static_cast<double>(length_ * halves_.size()); }

    double autocovariance(std::size_t lag) const {
        double sum = 0;
        for (const Point& half : halves_)
            sum +=
                std::transform_reduce(half.begin() + static_cast<std::ptrdiff_t>(lag), half.end(), half.begin(), 0.0);
        return sum / count();
    }

    std::size_t length_;
    /// Each less its mean.
    Points halves_;
    double pooled_ = 0;
    double within_ = 0;
};

}  // namespace

double quantile(std::span<const double> sorted, double level) {
    const double place = level * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

Marginal marginal_of(std::span<const double> samples, std::size_t chains) {
    Marginal marginal{.mean = mean_of(samples)};
    Point sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    std::ranges::transform(quantile_levels, marginal.quantiles.begin(),
                           [&](double level) { return quantile(sorted, level); });
    const double median = quantile(sorted, 0.5);
    Point distances;
    double squares = 0;
    for (const double sample : samples) {
        distances.push_back(std::abs(sample - median));
        squares += std::pow(sample - marginal.mean, 2);
    }
    marginal.deviation = std::sqrt(squares / static_cast<double>(samples.size() - 1));
    const SplitChains centres(normal_scores(samples), chains);
    marginal.r_hat = std::max(centres.r_hat(), SplitChains(normal_scores(distances), chains).r_hat());
    marginal.effective_size = centres.effective_size();
    return marginal;
}

Points correlations_of(const Points& columns) {
    const auto dot = [](const Point& a, const Point& b) {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
    };
    Points scaled = columns;
    for (Point& column : scaled) {
        const double mean = mean_of(column);
        for (double& value : column) value -= mean;
        const double length = std::sqrt(dot(column, column));
        for (double& value : column) value /= length;
    }
    Points correlations(scaled.size(), Point(scaled.size(), 1));
    for (std::size_t a = 0; a < scaled.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) correlations[a][b] = correlations[b][a] = dot(scaled[a], scaled[b]);
    }
    return correlations;
}

}  // namespace concord::fit
