#include "core/study/expected_work.hpp"

#include "core/bench/tuner.hpp"
#include "core/network/wiring/network.hpp"

namespace concord::study {
namespace {

double operations_of(const Dataset& dataset) {
    constexpr double for_each_amplitude = 100;
    constexpr double directions = 300;
    std::vector<double> values(dataset.settings.size());
    std::ranges::transform(dataset.settings, values.begin(), &Setting::value);
    double amplitudes = static_cast<double>(dataset.points.q.size());
    for (int slot = 0; slot < std::ssize(values); ++slot) {
        if (scattering::has_width(dataset.recipe, values, slot)) amplitudes *= values[slot + scattering::points_offset];
    }
    const bool is_averaged =
        !dataset.points.is_2d() && dataset.recipe.first_model().symmetry != scattering::Symmetry::Isotropic;
    return for_each_amplitude * amplitudes * (is_averaged ? directions : 1);
}

double operations_of(const network::Model& model) {
    constexpr double for_each_element = 30;
    // In a step, about one synapse in a thousand acts.
    constexpr double for_each_synapse = 0.03;
    const network::Estimate estimate = network::estimate(model, std::numeric_limits<std::uint64_t>::max());
    double in_step = for_each_synapse * estimate.synapses;
    for (const network::Operation& operation : model.schedule) {
        if (operation.kind == network::Operation::Kind::Each)
            in_step += for_each_element * estimate.sizes[operation.population];
    }
    for (const network::Connection& connection : model.connections) {
        if (connection.weights >= 0)
            in_step +=
                2 * estimate.sizes[model.layers[connection.source].population] * connection.geometry.patch_size();
    }
    return in_step * static_cast<double>(model.ticks(0));
}

}  // namespace

double ExpectedWork::operations() const {
    // Working with a model adds to its formulas, and the study's may be in use on another thread.
    double once = study.network ? operations_of(*network::compile(study.network->description)) : 0;
    for (const Dataset& dataset : study.datasets) once += operations_of(dataset);
    return once * repeats;
}

double usual_evaluations(FitMethod method) {
    if (method == FitMethod::Lm) return 50;
    return method == FitMethod::De ? 5e3 : 1e5;
}

void tune_if_worthwhile(const Target& target, const ExpectedWork& work, const Control& control) {
    // Some ten seconds of a card.
    constexpr double least_operations = 3e12;
    if (!target.device.shape().is_gpu() || !target.may_tune || !target.verdicts.has_folder() ||
        work.operations() < least_operations)
        return;
    using Work = device::Tunable::Work;
    bench::TuningRequest request{{Work::Curves}};
    if (work.study.network)
        request.kinds = work.study.network->model->layers.empty() ? std::vector{Work::Neurons}
                                                                  : std::vector{Work::DenseLayers, Work::MixedLayers};
    try {
        bench::tune(target.device, target.device.info().choose(target.precision), request, target.verdicts,
                    {control.stop});
    } catch (const ComputeError&) {
        // The defaults will do. If the device is at fault, the work itself will say so.
    }
}

}  // namespace concord::study
