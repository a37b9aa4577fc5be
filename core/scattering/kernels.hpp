// Builds the kernels that average a model over sizes and orientations.
#pragma once

#include "core/kernel/separate.hpp"
#include "core/scattering/model.hpp"
#include "core/scattering/quadrature.hpp"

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
    /// Whether points are (qx, qy) and the particle has one orientation. Otherwise they are |q|.
    bool is_oriented = false;
    bool wants_amplitude = false;
    int radius_mode = 0;
    /// The parameters that have a distribution.
    std::vector<int> disperse;
    std::vector<Direction> directions;

    bool averages_orientation() const { return model->is_oriented() && !is_oriented; }
    /// Every result is a value and then its slope along each direction.
    int columns() const { return 1 + static_cast<int>(directions.size()); }
    bool operator==(const KernelPlan&) const = default;
};

/// A kernel whose block sums one task (task_queue.hpp). Its buffers are the parameters, the DistributionPoints of all
/// distributions, the tasks, the quadrature nodes, q or qx, qy, and the sums as [task][column][lane].
struct SumKernel {
    kernel::Kernel kernel;
    std::size_t columns;
    /// The distributions whose loops are nested in one another.
    std::vector<kernel::VariableSet> groups;
};

/// The columns are those of the mean intensity or squared amplitude, then those of the mean amplitude if it is wanted.
SumKernel build_curve_kernel(const KernelPlan& plan, const ModelBody& body, int block_size);

/// A block is one item. The columns are those of the mean volume, material volume and effective radius; then the
/// largest diameter and cross diameter.
SumKernel build_moments_kernel(const KernelPlan& plan, const ModelBody& body);

}  // namespace concord::scattering
