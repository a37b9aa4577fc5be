#include "core/study/network/coincidence.hpp"

#include <algorithm>
#include <cmath>

namespace concord::study {
namespace {

using Train = std::vector<double>;

std::vector<Train> trains_of(std::span<const double> spikes, int neurons) {
    std::vector<Train> trains(neurons);
    for (std::size_t k = 0; k < spikes.size(); k += 2)
        trains[static_cast<std::size_t>(spikes[k + 1])].push_back(spikes[k]);
    return trains;
}

/// No spike is in two pairs.
double count_pairs(const Train& a, const Train& b, double window) {
    double pairs = 0;
    for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        if (std::abs(a[i] - b[j]) <= window * (1 + 1e-9)) {
            ++pairs;
            ++i;
            ++j;
        } else {
            ++(a[i] < b[j] ? i : j);
        }
    }
    return pairs;
}

double summed_distance(const Train& from, const Train& to, double window) {
    double sum = 0;
    for (const double time : from) {
        const auto later = std::ranges::lower_bound(to, time);
        const double gap =
            std::min(later == to.end() ? HUGE_VAL : *later - time, later == to.begin() ? HUGE_VAL : time - later[-1]);
        sum += 1 - window / (gap + window);
    }
    return sum;
}

}  // namespace

SpikeMatch match_spikes(const NetworkFit& recorded, std::span<const double> simulated) {
    const std::vector<Train> data = trains_of(recorded.values, recorded.traces);
    const std::vector<Train> model = trains_of(simulated, recorded.traces);
    SpikeMatch sum{};
    double spiking = 0;
    for (std::size_t n = 0; n < data.size(); ++n) {
        const auto wanted = static_cast<double>(data[n].size());
        const double both = wanted + static_cast<double>(model[n].size());
        if (both == 0) continue;
        ++spiking;
        // The share of the time that lies within a window of a recorded spike.
        const double chance = std::min(2 * recorded.window * wanted / recorded.period, 0.99);
        sum.coincidence +=
            2 * (count_pairs(data[n], model[n], recorded.window) - chance * wanted) / both / (1 - chance);
        sum.distance += (summed_distance(data[n], model[n], recorded.window) +
                         summed_distance(model[n], data[n], recorded.window)) /
                        both;
    }
    return {sum.coincidence / spiking, sum.distance / spiking};
}

}  // namespace concord::study
