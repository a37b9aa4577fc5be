#include "core/scattering/evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/stopwatch.hpp"

namespace concord::scattering {
namespace {

using kernel::Type;

/// Short tasks share out evenly among threads, and their sums keep their accuracy in single precision.
constexpr double task_steps = 4096;
constexpr std::size_t launch_task_limit = 1 << 13;
/// Short enough for Stop to answer, and for a display's watchdog to stay quiet.
constexpr double launch_seconds = 0.04;

/// Plain structs as the flat numbers that a kernel reads.
template <typename Number, typename Record>
std::vector<Number> flattened(const std::vector<Record>& records) {
    std::vector<Number> numbers(records.size() * (sizeof(Record) / sizeof(Number)));
    if (!records.empty()) std::memcpy(numbers.data(), records.data(), records.size() * sizeof(Record));
    return numbers;
}

/// How many of `count` items of `steps` each go into one task.
int items_per_task(int count, double steps) {
    const double pieces = std::clamp(std::ceil(count * steps / task_steps), 1.0, static_cast<double>(count));
    return static_cast<int>(std::ceil(count / pieces));
}

Span piece(Span whole, int offset, int size) {
    return {whole.begin + offset, std::min(size, whole.count - offset)};
}

}  // namespace

Evaluator::Evaluator(device::Device& device, device::Precision precision, KernelPlan plan, double accuracy)
    : plan_(std::move(plan)),
      workers_(device.workers()),
      block_size_(device.block_size(precision)),
      quadrature_(plan_.real, plan_.model->symmetry, accuracy),
      parameters_(plan_.real),
      distributions_(plan_.real),
      spans_(Type::Int32),
      task_buffer_(Type::Int32),
      xs_(plan_.real),
      ys_(plan_.real),
      results_(plan_.real),
      moment_results_(plan_.real) {
    const ModelBody body = lower_model(*plan_.model, plan_.real, plan_.radius_mode);
    const CurveKernel curve = build_curve_kernel(plan_, body, block_size_);
    groups_ = curve.groups;
    curve_program_ = device.compile(curve.kernel);
    if (body.volume != kernel::none || body.effective_radius != kernel::none || body.diameter != kernel::none) {
        moments_program_ = device.compile(build_moments_kernel(plan_, body));
    }
}

Moments Evaluator::set(const std::vector<double>& parameters,
                       const std::vector<std::vector<DistributionPoint>>& distributions) {
    std::vector<DistributionPoint> points;
    std::vector<Span> spans;
    size_counts_.clear();
    for (const auto& distribution : distributions) {
        spans.push_back({static_cast<int>(points.size()), static_cast<int>(distribution.size())});
        size_counts_.push_back(spans.back().count);
        points.insert(points.end(), distribution.begin(), distribution.end());
    }
    parameters_.assign_reals(parameters);
    distributions_.assign_reals(flattened<double>(points));
    spans_.assign(flattened<int>(spans));
    unconverged_from_ = unlimited;
    return compute_moments();
}

Moments Evaluator::compute_moments() {
    std::vector<double> start(plan_.columns());
    start[0] = moments_program_ ? 0 : 1;
    Moments moments{start, start, start};
    if (!moments_program_) return moments;

    const std::size_t blocks = size_counts_.empty() ? 1 : size_counts_[0];
    moment_results_.resize(blocks * (3 * start.size() + 2));
    moments_program_->launch(blocks, std::array{&parameters_, &distributions_, &spans_, &moment_results_});
    const std::span<const double> results = moment_results_.read_reals();
    diameter_ = cross_diameter_ = 0;
    for (auto next = results.begin(); next != results.end();) {
        for (std::vector<double>* mean : {&moments.volume, &moments.material_volume, &moments.effective_radius}) {
            for (double& column : *mean) column += *next++;
        }
        for (double* largest : {&diameter_, &cross_diameter_}) {
            const double found = *next++;
            if (std::isnan(found)) throw ComputeError("model " + plan_.model->name + " gives NaN for its diameter");
            *largest = std::max(*largest, found);
        }
    }
    return moments;
}

double Evaluator::steps_for(int first_sizes) const {
    double steps = 0;
    for (const kernel::VariableSet group : groups_) {
        double points = 1;
        for (std::size_t i = 0; i < size_counts_.size(); ++i) {
            if ((group >> i & 1U) != 0) points *= i == 0 ? first_sizes : size_counts_[i];
        }
        steps += points;
    }
    return std::max(steps, 1.0);
}

double Evaluator::steps_at(double q) const {
    if (!plan_.averages_orientation()) return size_steps();
    const Quadrature::Rule rule = quadrature_.orders_for(q * diameter_, q * cross_diameter_);
    return size_steps() * rule.polar.count * rule.azimuth.count;
}

void Evaluator::upload_points(device::Buffer& buffer, std::span<const double> values) const {
    if (values.size() % block_size_ == 0) return buffer.assign_reals(values);
    // The last block is filled with copies of the last point.
    std::vector<double> padded((values.size() + block_size_ - 1) / block_size_ * block_size_, values.back());
    std::copy(values.begin(), values.end(), padded.begin());
    buffer.assign_reals(padded);
}

Columns Evaluator::curve(std::span<const double> x, std::span<const double> y, const Control& control) {
    upload_points(xs_, x);
    upload_points(ys_, y);
    Columns sums(static_cast<std::size_t>(plan_.columns()) * (plan_.wants_amplitude ? 2 : 1));
    for (Column& column : sums) column.assign(x.size(), 0);
    tasks_.clear();
    queued_steps_ = 0;

    std::size_t first = 0;
    const std::function<void()> launch = [&] {
        control.throw_if_stopped();
        run_tasks(sums);
        if (control.on_progress)
            control.on_progress(std::min(1.0, static_cast<double>(first) / static_cast<double>(x.size())));
    };
    const std::vector<Quadrature::Rule> rules = rules_for(x);
    Split split = split_of({});
    for (; first < x.size(); first += block_size_) {
        if (!rules.empty()) split = split_of(rules[first / block_size_]);
        queue_block(static_cast<int>(first), split, launch);
    }
    if (!tasks_.empty()) launch();
    return sums;
}

std::vector<Quadrature::Rule> Evaluator::rules_for(std::span<const double> q) {
    if (!plan_.averages_orientation()) return {};
    const auto block = [&](std::size_t b) {
        return q.subspan(b * block_size_, std::min<std::size_t>(block_size_, q.size() - b * block_size_));
    };
    std::vector<double> greatest((q.size() + block_size_ - 1) / block_size_);
    for (std::size_t b = 0; b < greatest.size(); ++b) greatest[b] = std::ranges::max(block(b));
    std::vector<Quadrature::Rule> rules = quadrature_.rules(greatest, diameter_, cross_diameter_, workers_);
    for (std::size_t b = 0; b < rules.size(); ++b) {
        if (!rules[b].converged) unconverged_from_ = std::min(unconverged_from_, std::ranges::min(block(b)));
    }
    return rules;
}

// The split depends on the work alone, so no result depends on the threads or on timing.
Evaluator::Split Evaluator::split_of(const Quadrature::Rule& rule) const {
    const Span sizes{0, size_counts_.empty() ? 1 : size_counts_[0]};
    const double steps = size_steps();
    const int polar = items_per_task(rule.polar.count, rule.azimuth.count * steps);
    const int azimuth = items_per_task(rule.azimuth.count, steps);
    const int size = items_per_task(sizes.count, (steps - steps_for(0)) / sizes.count);
    return {rule, sizes, polar, azimuth, size, polar * azimuth * steps_for(size)};
}

void Evaluator::queue_block(int first_point, const Split& split, const std::function<void()>& launch) {
    const auto& [rule, sizes, polar_step, azimuth_step, size_step, steps_each] = split;
    for (int p = 0; p < rule.polar.count; p += polar_step) {
        for (int a = 0; a < rule.azimuth.count; a += azimuth_step) {
            for (int s = 0; s < sizes.count; s += size_step) {
                tasks_.push_back({first_point, piece(rule.polar, p, polar_step), piece(rule.azimuth, a, azimuth_step),
                                  piece(sizes, s, size_step)});
                queued_steps_ += steps_each;
                if (queued_steps_ >= launch_steps_ || tasks_.size() == launch_task_limit) launch();
            }
        }
    }
}

void Evaluator::run_tasks(Columns& sums) {
    const Stopwatch watch;
    task_buffer_.assign(flattened<int>(tasks_));
    results_.resize(tasks_.size() * sums.size() * block_size_);
    curve_program_->launch(tasks_.size(), std::array{&parameters_, &distributions_, &spans_, &task_buffer_,
                                                     &quadrature_.nodes(), &xs_, &ys_, &results_});
    const double* result = results_.read_reals().data();
    for (const Task& task : tasks_) {
        for (Column& column : sums) {
            const std::size_t lanes = std::min<std::size_t>(block_size_, column.size() - task.first_point);
            for (std::size_t lane = 0; lane < lanes; ++lane) column[task.first_point + lane] += result[lane];
            result += block_size_;
        }
    }
    const double affordable = queued_steps_ * launch_seconds / std::max(watch.seconds(), 1e-6);
    if (queued_steps_ >= launch_steps_) launch_steps_ = std::clamp(affordable, task_steps, 16 * launch_steps_);
    tasks_.clear();
    queued_steps_ = 0;
}

}  // namespace concord::scattering
