// Builds the kernels that average a model over sizes and orientations.
#pragma once

#include "core/kernel/separate.hpp"
#include "core/scattering/integration/quadrature.hpp"
#include "core/scattering/models/model_body.hpp"

namespace concord::scattering {

/// Something to differentiate by: a parameter, or the width of its distribution.
struct Direction {
    int parameter;
    bool is_width;
    bool operator==(const Direction&) const = default;
};

/// All that decides a model's kernels. Parameter values are not among it.
struct KernelPlan {
    const Model* model = nullptr;
    kernel::Type real = kernel::Type::Float64;
    /// Whether the particle has one orientation, or a spread about one.
    bool is_oriented = false;
    /// The SLDs that have a magnetic part.
    std::vector<int> magnetised;
    bool wants_amplitude = false;
    /// The sizes that have a distribution.
    std::vector<int> disperse;
    /// The angles that have one, in the order that they turn the particle: phi, theta, psi.
    std::vector<int> jittered;
    std::vector<Direction> directions;

    bool is_magnetic() const { return !magnetised.empty(); }
    /// Whether points are (qx, qy). Otherwise they are |q|.
    bool reads_vectors() const { return is_oriented || is_magnetic(); }
    bool uses_own_average() const { return model->has_own_average && !is_oriented; }
    bool averages_orientation() const {
        return model->symmetry != Symmetry::Isotropic && !is_oriented && !model->has_own_average;
    }
    /// Whether a distribution can reach a shape that breaks a rule.
    bool may_meet_impossible() const;
    /// The model's parameters, and any magnetic ones. The radius mode follows them.
    int parameter_count() const;
    /// Every result is a value and then its slope along each direction.
    int columns() const { return 1 + static_cast<int>(directions.size()); }
    bool operator==(const KernelPlan&) const = default;
};

/// A kernel whose block sums one task (task_queue.hpp). Its buffers are the parameters followed by the
/// DistributionPoints of all distributions, the tasks, the quadrature nodes, q or qx, qy, and the sums as
/// [task][column][lane].
struct SumKernel {
    kernel::Kernel kernel;
    std::size_t columns;
    /// The distributions whose loops are nested in one another.
    std::vector<kernel::VariableSet> groups;
};

/// The columns are those of the mean intensity or squared amplitude, then those of the mean amplitude if it is wanted.
SumKernel build_curve_kernel(const KernelPlan& plan, const ModelBody& body, int block_size);

constexpr std::size_t mean_moments = 4;

/// A block is one item. The columns are those of the mean volume, material volume and effective radius, and of
/// the weight of the possible shapes; then the largest of each member of a ParticleExtent.
SumKernel build_moments_kernel(const KernelPlan& plan, const ModelBody& body);

}  // namespace concord::scattering
