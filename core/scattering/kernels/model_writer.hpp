// What a model's kernels share: its inputs, and loops over its distributions.
#pragma once

#include "core/kernel/builder.hpp"
#include "core/scattering/kernels/kernels.hpp"

namespace concord::scattering {

class ModelWriter {
public:
    using Term = kernel::Term;
    using Terms = kernel::Terms;

    struct SpanTerms {
        Term begin;
        Term count;
    };

    ModelWriter(const KernelPlan& plan, const ModelBody& body, int block_size);

    Term real(double number) { return builder.constant(plan_.real, number); }
    void set(Coordinate coordinate, Term value);
    const Terms& inputs() const { return inputs_; }

    /// The model's values with the present inputs. Those not used are dropped later, as dead code.
    Terms evaluate() { return builder.copy(body_.code, inputs_); }

    /// Over the points of a parameter's distribution: weighted sums of the first `sums` terms that `body` gives for
    /// each value, and maxima of the rest.
    Terms over_points(SpanTerms span, int parameter, std::size_t sums, std::size_t maxima,
                      const std::function<Terms(Term)>& body);
    /// The same over the grid of some of the disperse sizes.
    Terms over_grid(kernel::VariableSet variables, std::size_t sums, std::size_t maxima,
                    const std::function<Terms()>& body);

    /// Each term, followed by its slopes.
    Terms with_slopes(std::span<const Term> terms) const;
    /// Declares the last buffer, and stores to it as [block][column][lane].
    SumKernel finish(const Terms& columns, std::vector<kernel::VariableSet> groups);

    kernel::Builder builder;
    int nodes;
    int xs;
    int ys;
    /// All that the plan counts, and then the radius mode.
    Terms parameters;
    Term first_point;
    std::vector<SpanTerms> axes;

private:
    Term seeded(Term value, Direction direction, kernel::Operand slope) const;

    const KernelPlan& plan_;
    const ModelBody& body_;
    int values_;
    Terms inputs_;
};

}  // namespace concord::scattering
