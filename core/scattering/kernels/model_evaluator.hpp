// Runs one model's kernels on a device.
#pragma once

#include "core/base/control.hpp"
#include "core/device/device.hpp"
#include "core/scattering/columns.hpp"
#include "core/scattering/integration/checked_range.hpp"
#include "core/scattering/kernels/task_launcher.hpp"

namespace concord::scattering {

/// Means over the size distributions, each a value and its slopes. What a model does not define is 1.
struct Moments {
    std::vector<double> volume;
    std::vector<double> material_volume;
    std::vector<double> effective_radius;
    /// The greatest, and not a mean.
    double diameter = 0;
    double cross_diameter = 0;
};

class ModelEvaluator {
public:
    /// Compiles.
    ModelEvaluator(device::Device& device, device::Precision precision, KernelPlan plan, double accuracy);

    const KernelPlan& plan() const { return plan_; }

    /// Takes the plan's parameters and the radius mode, and a distribution for each disperse size and then for each
    /// jittered angle. With a recording, adds a record to it, which all work until the next `set` fills.
    Moments set(const std::vector<double>& parameters, const std::vector<std::vector<DistributionPoint>>& distributions,
                const Control& control, Recording* recording);

    /// The columns of the curve kernel at |q| = x, or at (x, y) for a plan that reads vectors.
    Columns curve(std::span<const double> x, std::span<const double> y, const Control& control);
    /// The same in two halves, so that several curves share one wait. The last launch is left in `commands`, which
    /// must be submitted before `finish_curve`. The points and the control last until then.
    void start_curve(std::span<const double> x, std::span<const double> y, const Control& control,
                     device::Commands& commands);
    Columns finish_curve();

    /// Takes the values of another device's record, in place of `set`.
    void load(const Record& record);
    /// The `sums` of some of that record's shares, either all of the moments or all of the curve.
    std::vector<std::vector<double>> replay(std::span<const TaskSample* const> shares);

    /// Spent compiling after it was made.
    double later_compile_seconds() const { return later_compile_seconds_; }

    /// The least q since `set` whose orientation average met the limit on work, or infinity.
    double unconverged_from() const { return unconverged_from_; }
    /// The relative error, since `set`, of an orientation average that more directions did not settle; else 0.
    double orientation_error() const { return orientation_error_; }
    /// How many times the model is evaluated for one point in one direction.
    double size_steps() const { return curve_->queue.steps(sizes_); }
    /// The same for distributions that are not set yet, in all their directions.
    double steps_with(const std::vector<std::vector<DistributionPoint>>& distributions) const;
    /// The same for all directions at this q.
    double steps_at(double q) const;

    /// Whether the model's diameter is put to the test, and raised if it gives too few directions.
    bool checks_orientation = true;

private:
    /// A curve between its start and its finish.
    struct PendingCurve {
        std::span<const double> x;
        std::span<const double> y;
        const Control* control;
        std::vector<double> rule_q;
        std::vector<Quadrature::Rule> rules;
        Columns sums;
        /// Of the last launch.
        std::vector<int> tasks;
    };

    void upload_values(const std::vector<double>& parameters,
                       const std::vector<std::vector<DistributionPoint>>& distributions);
    /// Turns a sum over the possible shapes, and its slopes, into their mean.
    void normalise(const std::function<double&(std::size_t)>& column) const;
    Moments compute_moments(const Control& control);
    /// The greatest q of each block of points, which chooses its rule. Empty without an orientation average.
    std::vector<double> rule_q_of(std::span<const double> x, std::span<const double> y) const;
    /// What one evaluation of the model costs at |q| up to `q`, in the steps of a plain model. Refuses endless work.
    double step_cost(double q);
    std::vector<std::vector<double>> probe(const std::vector<ParticleExtent>& extents, double greatest_q, double cost,
                                           const Control& control);
    void check_orientation(double greatest_q, std::size_t points, double cost, const Control& control);
    /// On the host where waiting for the device would take longer.
    TaskLauncher& moments_launcher();
    void add_curve_commands(device::Commands& commands, const std::vector<int>& tasks);
    void collect_curve(const std::vector<int>& tasks);
    TaskSample share_of(std::span<const int> task, const double* sums) const;

    KernelPlan plan_;
    double accuracy_;
    device::Device& device_;
    device::Precision precision_;
    std::unique_ptr<device::Device> interpreter_;
    std::shared_ptr<device::Program> turn_counter_;
    /// The parameters, with each size at the end of its distribution.
    std::vector<double> largest_;
    std::size_t task_size_;
    Quadrature quadrature_;
    device::Buffer values_, xs_, ys_;
    std::optional<TaskLauncher> curve_;
    /// Missing for a model that has no moments.
    std::optional<SumKernel> moments_kernel_;
    std::optional<TaskLauncher> moments_;
    std::optional<TaskLauncher> host_moments_;
    double later_compile_seconds_ = 0;
    PendingCurve pending_{};

    /// One direction, and all of each distribution.
    Axes sizes_;
    /// The same with the distributions of the angles.
    Axes turns_;
    /// Of the shapes that can exist, and its slopes.
    std::vector<double> possible_weight_;
    ParticleExtent extent_;
    double unconverged_from_ = unlimited;
    CheckedRange checked_;
    /// Since `set`.
    double checked_q_ = 0;
    /// A model that has once been wrong is checked with each set of values.
    bool is_extent_raised_ = false;
    double orientation_error_ = 0;
    Record* record_ = nullptr;
};

}  // namespace concord::scattering
