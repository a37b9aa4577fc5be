// Runs one model's kernels on a device.
#pragma once

#include "core/base/control.hpp"
#include "core/device/device.hpp"
#include "core/scattering/columns.hpp"
#include "core/scattering/distribution.hpp"
#include "core/scattering/kernels.hpp"

namespace concord::scattering {

/// Means over the size distributions, each a value and its slopes. What a model does not define is 1.
struct Moments {
    std::vector<double> volume;
    std::vector<double> material_volume;
    std::vector<double> effective_radius;
};

class Evaluator {
public:
    /// Compiles.
    Evaluator(device::Device& device, device::Precision precision, KernelPlan plan, double accuracy);

    const KernelPlan& plan() const { return plan_; }

    /// Takes the model's parameters, and a distribution for each of the plan's disperse ones.
    Moments set(const std::vector<double>& parameters,
                const std::vector<std::vector<DistributionPoint>>& distributions);

    /// The columns of the curve kernel at |q| = x, or at (x, y) for an oriented plan.
    Columns curve(std::span<const double> x, std::span<const double> y, const Control& control);

    /// The least q since `set` whose orientation average met the limit on work, or infinity.
    double unconverged_from() const { return unconverged_from_; }
    /// How many times the model is evaluated for one point in one direction.
    double size_steps() const { return steps_for(size_counts_.empty() ? 1 : size_counts_[0]); }

    /// The same for all directions at this q.
    double steps_at(double q) const;

private:
    /// How the sums for one block of points are cut into tasks.
    struct Split {
        Quadrature::Rule rule;
        Span sizes;
        int polar_step;
        int azimuth_step;
        int size_step;
        double steps_each;
    };

    Moments compute_moments();
    double steps_for(int first_sizes) const;
    void upload_points(device::Buffer& buffer, std::span<const double> values) const;
    /// One for each block of points, or none without an orientation average.
    std::vector<Quadrature::Rule> rules_for(std::span<const double> q);
    Split split_of(const Quadrature::Rule& rule) const;
    void queue_block(int first_point, const Split& split, const std::function<void()>& launch);
    void run_tasks(Columns& sums);

    KernelPlan plan_;
    device::Workers& workers_;
    int block_size_;
    std::shared_ptr<device::Program> curve_program_;
    std::shared_ptr<device::Program> moments_program_;
    std::vector<kernel::VariableSet> groups_;
    Quadrature quadrature_;
    device::Buffer parameters_, distributions_, spans_, task_buffer_, xs_, ys_, results_, moment_results_;

    std::vector<int> size_counts_;
    double diameter_ = 0;
    double cross_diameter_ = 0;
    double unconverged_from_ = unlimited;

    std::vector<Task> tasks_;
    double queued_steps_ = 0;
    /// Follows the device's speed, so that launches stay short.
    double launch_steps_ = 1 << 14;
};

}  // namespace concord::scattering
