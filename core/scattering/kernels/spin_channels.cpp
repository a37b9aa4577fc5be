// Only the part of the magnetisation M across q scatters. Its component along the polarisation is taken from the SLD
// for spin down and added for spin up; the two components across the polarisation flip the spin.
#include "core/scattering/kernels/spin_channels.hpp"

#include <algorithm>
#include <numbers>

#include "core/scattering/models/composite_model.hpp"

namespace concord::scattering {
namespace {

using kernel::Term;
using Vector = std::array<Term, 3>;

Term dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A direction, and two that are across it and each other.
std::array<Vector, 3> frame_of(Term theta, Term phi) {
    const auto [cos_theta, sin_theta] = cosine_and_sine(theta);
    const auto [cos_phi, sin_phi] = cosine_and_sine(phi);
    return {Vector{sin_theta * cos_phi, sin_theta * sin_phi, cos_theta},
            Vector{-sin_phi, cos_phi, theta.builder->constant(theta.type(), 0)},
            Vector{-cos_theta * cos_phi, -cos_theta * sin_phi, sin_theta}};
}

}  // namespace

std::array<Term, 2> cosine_and_sine(Term degrees) {
    const Term radians = degrees * (std::numbers::pi / 180);
    return {apply(kernel::Op::Cos, {radians}), apply(kernel::Op::Sin, {radians})};
}

std::vector<SpinChannel> spin_channels(const KernelPlan& plan, const kernel::Terms& parameters, Term qx, Term qy) {
    const auto beam = [&](Polarisation which) {
        return parameters[parameters.size() - static_cast<int>(Polarisation::Count) + static_cast<int>(which)];
    };
    const Term before = beam(Polarisation::UpBefore);
    const Term after = beam(Polarisation::UpAfter);
    const std::array<Vector, 3> axes = frame_of(beam(Polarisation::Theta), beam(Polarisation::Phi));
    // At the origin q has no direction, and sasmodels' convention is that nothing scatters.
    const Term has_direction = 1e-16 < qx * qx + qy * qy;
    const Term q_squared = select(has_direction, qx * qx + qy * qy, 1);
    const Term share = select(has_direction, 1 / maximum(after, 1 - after), 0);
    const Term flipped = share * ((1 - before) * after + before * (1 - after));
    std::vector<SpinChannel> channels{
        {share * (1 - before) * (1 - after)}, {share * before * after}, {flipped}, {flipped}};

    // An SLD's values in the four channels, from the magnetic parameters that start at `first`.
    const auto magnetised = [&](Term sld, std::size_t first) {
        const auto own = [&](Magnetisation which) { return parameters[first + static_cast<int>(which)]; };
        const Vector m = frame_of(own(Magnetisation::Theta), own(Magnetisation::Phi))[0];
        const Term along_q = (m[0] * qx + m[1] * qy) / q_squared;
        const Vector across{m[0] - along_q * qx, m[1] - along_q * qy, m[2]};
        const auto along = [&](int axis) { return own(Magnetisation::Strength) * dot(axes.at(axis), across); };
        return std::array{sld - along(0), sld + along(0), along(1), along(2)};
    };
    const Term zero = qx.builder->constant(qx.type(), 0);
    std::size_t first = plan.model->parameters.size();
    for (int p = 0; p < std::ssize(plan.model->parameters); ++p) {
        if (plan.model->parameters[p].role != Role::Sld) continue;
        const Term sld = parameters[p];
        const std::array seen =
            std::ranges::count(plan.magnetised, p) > 0 ? magnetised(sld, first) : std::array{sld, sld, zero, zero};
        for (std::size_t c = 0; c < seen.size(); ++c) channels[c].slds.emplace_back(p, seen.at(c));
        first += static_cast<int>(Magnetisation::Count);
    }
    return channels;
}

}  // namespace concord::scattering
