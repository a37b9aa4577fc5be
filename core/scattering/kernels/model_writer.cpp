#include "core/scattering/kernels/model_writer.hpp"

#include <bit>

#include "core/scattering/integration/distribution.hpp"
#include "core/scattering/kernels/task_queue.hpp"

namespace concord::scattering {

using kernel::Term;
using kernel::Terms;

ModelWriter::ModelWriter(const KernelPlan& plan, const ModelBody& body, int block_size)
    : builder(block_size), plan_(plan), body_(body) {
    values_ = builder.buffer(plan.real);
    const int tasks = builder.buffer(kernel::Type::Int32);
    nodes = builder.buffer(plan.real);
    xs = builder.buffer(plan.real);
    ys = builder.buffer(plan.real);
    for (int p = 0; p <= plan.parameter_count(); ++p)
        parameters.push_back(seeded(builder.load(values_, p), {p, false}, 1));
    inputs_.assign(parameters.begin(), parameters.begin() + std::ssize(plan.model->parameters));
    inputs_.resize(inputs_.size() + static_cast<int>(Coordinate::Count), real(0));
    const auto fields = static_cast<int>(task_size(plan.disperse.size()));
    const Term task = builder.block() * fields;
    first_point = builder.load(tasks, task);
    for (int i = 1; i < fields; i += 2)
        axes.push_back({builder.load(tasks, task + i), builder.load(tasks, task + i + 1)});
}

void ModelWriter::set(Coordinate coordinate, Term value) {
    inputs_[plan_.model->parameters.size() + static_cast<int>(coordinate)] = value;
}

Terms ModelWriter::over_points(SpanTerms span, int parameter, std::size_t sums, std::size_t maxima,
                               const std::function<Terms(Term)>& body) {
    constexpr int point_size = sizeof(DistributionPoint) / sizeof(double);
    return builder.loop(span.count, Terms(sums + maxima, real(0)), [&](Term i, const Terms& so_far) {
        const Term row = (span.begin + i) * point_size + static_cast<int>(parameters.size());
        const auto field = [&](int offset) { return builder.load(values_, row + offset); };
        const Term value = seeded(seeded(field(0), {parameter, false}, field(2)), {parameter, true}, field(3));
        const Term weight = seeded(field(1), {parameter, true}, field(4));
        Terms next = body(value);
        for (std::size_t k = 0; k < next.size(); ++k)
            next[k] = k < sums ? so_far[k] + weight * next[k] : maximum(so_far[k], next[k]);
        return next;
    });
}

Terms ModelWriter::over_grid(kernel::VariableSet variables, std::size_t sums, std::size_t maxima,
                             const std::function<Terms()>& body) {
    if (variables == 0) return body();
    const int variable = std::countr_zero(variables);
    const int p = plan_.disperse[variable];
    Terms totals = over_points(axes[direction_axes + variable], p, sums, maxima, [&](Term value) {
        inputs_[p] = value;
        return over_grid(variables & (variables - 1), sums, maxima, body);
    });
    inputs_[p] = parameters[p];
    return totals;
}

Terms ModelWriter::with_slopes(std::span<const Term> terms) const {
    Terms columns;
    for (const Term term : terms) {
        columns.push_back(term);
        for (int d = 0; d < std::ssize(plan_.directions); ++d) columns.push_back(derivative(term, d));
    }
    return columns;
}

SumKernel ModelWriter::finish(const Terms& columns, std::vector<kernel::VariableSet> groups) {
    const int results = builder.buffer(plan_.real);
    const int lanes = builder.kernel().block_size;
    for (int c = 0; c < std::ssize(columns); ++c) {
        const Term row = (builder.block() * static_cast<double>(columns.size()) + c) * lanes;
        builder.store(results, row + builder.lane(), columns[c]);
    }
    return {builder.kernel(), columns.size(), std::move(groups)};
}

Term ModelWriter::seeded(Term value, Direction direction, kernel::Operand slope) const {
    const auto found = std::find(plan_.directions.begin(), plan_.directions.end(), direction);
    if (found == plan_.directions.end()) return value;
    return seed(value, static_cast<int>(found - plan_.directions.begin()), slope);
}

}  // namespace concord::scattering
