#include "core/network/model/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace concord::network {
namespace {

int remainder_of(int a, int b) {
    return (a % b + b) % b;
}

int floor_quotient(int a, int b) {
    return (a - remainder_of(a, b)) / b;
}

}  // namespace

bool PatchAxis::has_scale() const {
    const auto [smaller, larger] = std::minmax(source, target);
    return larger % smaller == 0 && std::has_single_bit(static_cast<unsigned>(larger / smaller));
}

bool PatchAxis::has_valid_patch() const {
    return patch >= least_patch() && (patch - least_patch()) % patch_step() == 0;
}

std::vector<int> PatchAxis::nearest_patches() const {
    if (patch < least_patch()) return {least_patch()};
    const int below = patch - (patch - least_patch()) % patch_step();
    return {below, below + patch_step()};
}

int PatchAxis::margin() const {
    return target > source ? patch / (2 * growth()) : stride() * (patch - 1) / 2;
}

int PatchAxis::kernel(int position) const {
    return is_shared ? remainder_of(position, stride()) : position + margin();
}

int PatchAxis::start(int position) const {
    if (target > source) return position * growth() - (patch - growth()) / 2;
    return floor_quotient(position - margin(), stride());
}

Interval PatchAxis::used(int position) const {
    return {std::clamp(-start(position), 0, patch), std::clamp(target - start(position), 0, patch)};
}

Interval PatchAxis::reaching(int position) const {
    if (target > source) {
        const int end = floor_quotient(position - start(0), growth()) + 1;
        return {end - patch / growth(), end};
    }
    const int first = position * stride() - margin();
    return {first, first + patch * stride()};
}

PatchAxis PatchAxis::transposed() const {
    return {target, source, patch * stride() / growth(), is_shared};
}

std::vector<std::int64_t> Geometry::shape() const {
    return {arbors, rows.kernels(), columns.kernels(), source_features, rows.patch, columns.patch, target_features};
}

int Geometry::weight_between(std::array<int, 3> source, std::array<int, 3> target) const {
    int kernel = 0;
    int place = 0;
    for (const int k : {0, 1}) {
        const PatchAxis& axis = k == 0 ? rows : columns;
        const int own_kernel = axis.kernel(source.at(k));
        const int own_place = target.at(k) - axis.start(source.at(k));
        if (own_kernel < 0 || own_kernel >= axis.kernels() || own_place < 0 || own_place >= axis.patch) return -1;
        kernel = kernel * axis.kernels() + own_kernel;
        place = place * axis.patch + own_place;
    }
    return (kernel * source_features + source[2]) * patch_size() + place * target_features + target[2];
}

Geometry Geometry::transposed() const {
    return {rows.transposed(), columns.transposed(), target_features, source_features, arbors};
}

int within_layer(int position, int size, bool is_mirrored) {
    if (!is_mirrored) return position >= 0 && position < size ? position : -1;
    const int folded = remainder_of(position, 2 * size);
    return std::min(folded, 2 * size - 1 - folded);
}

std::string describe(const Extent& extent) {
    return fmt::format("[{}, {}, {}]", extent.rows, extent.columns, extent.features);
}

}  // namespace concord::network
