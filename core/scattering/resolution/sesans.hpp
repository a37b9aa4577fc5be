// SESANS: P(z) = 1/2π ∫ (a J₀(qz) - 1) I(q) q dq, where a is 1 for a q that the instrument accepts, and else 0.
#pragma once

#include "core/scattering/resolution/smearing.hpp"

namespace concord::scattering {

class Sesans : public Smearing {
public:
    /// Both outlive it. `accepted_q` is empty if every q is accepted.
    Sesans(std::span<const double> z, std::span<const double> accepted_q)
        : Smearing(z.size()), z_(z), accepted_q_(accepted_q) {}

    Smeared apply(const Sampler& sampler, const RequiredAccuracy& required, device::Workers& workers,
                  const Control& control) override;

private:
    /// Covers the octaves of q that matter. False if the integrand has not died away at the last that can be tried.
    bool choose_range(const Sampler& sampler, const RequiredAccuracy& required);
    Row row(std::size_t point) const override;
    /// The integrals of (J₀(qz) - 1) q/2π times the panel's polynomials. With an infinite z, J₀ is 0.
    static Series weigh(Interval panel, Interval overlap, double z);

    std::span<const double> z_;
    std::span<const double> accepted_q_;
};

}  // namespace concord::scattering
