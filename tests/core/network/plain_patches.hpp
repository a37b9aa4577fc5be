// Patches by plain enumeration, which shares nothing with Concord's geometry.
#pragma once

#include <cmath>
#include <random>
#include <vector>

namespace concord::test {

struct PlainLink {
    int source;
    int kernel;
    int place;
    int target;
    auto operator<=>(const PlainLink&) const = default;
};

struct PlainAxis {
    int source;
    int target;
    int patch;
    bool is_shared;

    static PlainAxis drawn(std::mt19937& random, bool is_shared) {
        const auto below = [&](int end) { return static_cast<int>(random() % end); };
        const int smaller = 1 + below(5);
        const int scale = 1 << below(3);
        const int same = smaller + 4 * below(5);
        if (scale == 1) return {same, same, 1 + 2 * below(3), is_shared};
        if (below(2) == 0) return {smaller, smaller * scale, scale * (1 + below(3)), is_shared};
        return {smaller * scale, smaller, 1 + below(4), is_shared};
    }

    /// A patch is centred on its source. Where it cannot be, it lies towards the start.
    int start(int position) const {
        const double centre = (position + 0.5) * target / source;
        return static_cast<int>(std::floor(centre - patch / 2.0 + 0.5));
    }

    /// As far out as a source reaches the target.
    int margin() const {
        int found = 0;
        while (start(-found - 1) + patch > 0) ++found;
        return found;
    }

    int kernels() const { return is_shared ? std::max(source / target, 1) : source + 2 * margin(); }

    std::vector<PlainLink> links() const {
        std::vector<PlainLink> all;
        for (int k = -margin(); k < source + margin(); ++k) {
            const int kernel = is_shared ? (k + 1000 * kernels()) % kernels() : k + margin();
            for (int place = 0; place < patch; ++place) {
                if (start(k) + place >= 0 && start(k) + place < target)
                    all.push_back({k, kernel, place, start(k) + place});
            }
        }
        return all;
    }

    /// -1 for a border of zeros.
    int shown(int position, bool is_mirrored) const {
        while (is_mirrored && (position < 0 || position >= source))
            position = position < 0 ? -1 - position : 2 * source - 1 - position;
        return position >= 0 && position < source ? position : -1;
    }
};

}  // namespace concord::test
