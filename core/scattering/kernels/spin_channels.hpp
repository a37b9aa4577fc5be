// Polarised neutrons see a magnetic particle as four plain ones, each with SLDs of its own.
#pragma once

#include "core/kernel/builder.hpp"
#include "core/scattering/kernels/kernels.hpp"

namespace concord::scattering {

struct SpinChannel {
    kernel::Term weight;
    /// The position of each SLD among the model's parameters, and its value in this channel.
    std::vector<std::pair<int, kernel::Term>> slds;
};

/// `parameters` are the model's, and then its magnetic ones in the order of their slots.
std::vector<SpinChannel> spin_channels(const KernelPlan& plan, const kernel::Terms& parameters, kernel::Term qx,
                                       kernel::Term qy);

/// The cosine and the sine of an angle in degrees.
std::array<kernel::Term, 2> cosine_and_sine(kernel::Term degrees);

}  // namespace concord::scattering
