#include "core/scattering/kernels.hpp"

#include <bit>
#include <numbers>

#include "core/kernel/builder.hpp"
#include "core/scattering/distribution.hpp"
#include "core/scattering/task_queue.hpp"

namespace concord::scattering {
namespace {

using namespace kernel;

constexpr int point_size = sizeof(DistributionPoint) / sizeof(double);

struct SpanTerms {
    Term begin;
    Term count;
};

/// What the two kernels share: the model's inputs, and loops over its distributions.
class ModelWriter {
public:
    ModelWriter(const KernelPlan& plan, const ModelBody& body, int block_size)
        : builder(block_size), plan_(plan), body_(body) {
        const int parameters = builder.buffer(plan.real);
        points_ = builder.buffer(plan.real);
        const int tasks = builder.buffer(Type::Int32);
        nodes = builder.buffer(plan.real);
        xs = builder.buffer(plan.real);
        ys = builder.buffer(plan.real);
        for (int p = 0; p < std::ssize(plan.model->parameters); ++p) {
            inputs_.push_back(seeded(builder.load(parameters, p), {p, false}, 1));
        }
        inputs_.resize(inputs_.size() + static_cast<int>(Coordinate::Count), real(0));
        const auto fields = static_cast<int>(task_size(plan.disperse.size()));
        const Term task = builder.block() * fields;
        first_point = builder.load(tasks, task);
        for (int i = 1; i < fields; i += 2)
            axes.push_back({builder.load(tasks, task + i), builder.load(tasks, task + i + 1)});
    }

    Term real(double number) { return builder.constant(plan_.real, number); }
    Term parameter(std::string_view name) const { return inputs_[plan_.model->find(name)]; }
    void set(Coordinate coordinate, Term value) {
        inputs_[plan_.model->parameters.size() + static_cast<int>(coordinate)] = value;
    }

    /// The model's values with the present inputs. Those not used are dropped later, as dead code.
    Terms evaluate() { return builder.copy(body_.code, inputs_); }

    /// Over the grid of `variables`: weighted sums of the first `sums` terms that `body` gives, maxima of the rest.
    Terms over_grid(VariableSet variables, std::size_t sums, std::size_t maxima, const std::function<Terms()>& body) {
        if (variables == 0) return body();
        const int variable = std::countr_zero(variables);
        const int p = plan_.disperse[variable];
        const Term centre = inputs_[p];
        const SpanTerms span = axes[direction_axes + variable];
        Terms totals = builder.loop(span.count, Terms(sums + maxima, real(0)), [&](Term i, const Terms& so_far) {
            const Term row = (span.begin + i) * point_size;
            const auto field = [&](int offset) { return builder.load(points_, row + offset); };
            inputs_[p] = seeded(seeded(field(0), {p, false}, field(2)), {p, true}, field(3));
            const Term weight = seeded(field(1), {p, true}, field(4));
            Terms next = over_grid(variables & (variables - 1), sums, maxima, body);
            for (std::size_t k = 0; k < next.size(); ++k) {
                next[k] = k < sums ? so_far[k] + weight * next[k] : maximum(so_far[k], next[k]);
            }
            return next;
        });
        inputs_[p] = centre;
        return totals;
    }

    /// Each term, followed by its slopes.
    Terms with_slopes(std::span<const Term> terms) const {
        Terms columns;
        for (const Term term : terms) {
            columns.push_back(term);
            for (int d = 0; d < std::ssize(plan_.directions); ++d) columns.push_back(derivative(term, d));
        }
        return columns;
    }

    /// Declares the last buffer, and stores to it as [block][column][lane].
    SumKernel finish(const Terms& columns, std::vector<VariableSet> groups) {
        const int results = builder.buffer(plan_.real);
        const int lanes = builder.kernel().block_size;
        for (int c = 0; c < std::ssize(columns); ++c) {
            const Term row = (builder.block() * static_cast<double>(columns.size()) + c) * lanes;
            builder.store(results, row + builder.lane(), columns[c]);
        }
        return {builder.kernel(), columns.size(), std::move(groups)};
    }

    Builder builder;
    int nodes;
    int xs;
    int ys;
    Term first_point;
    std::vector<SpanTerms> axes;

private:
    Term seeded(Term value, Direction direction, Operand slope) const {
        const auto found = std::find(plan_.directions.begin(), plan_.directions.end(), direction);
        return found == plan_.directions.end() ? value
                                               : seed(value, static_cast<int>(found - plan_.directions.begin()), slope);
    }

    const KernelPlan& plan_;
    const ModelBody& body_;
    int points_;
    Terms inputs_;
};

class CurveWriter {
public:
    CurveWriter(const KernelPlan& plan, const ModelBody& body, int block_size)
        : plan_(plan),
          writer_(plan, body, block_size),
          // Squaring a sum of products subtracts large numbers, which single precision cannot afford.
          separation_(separate(body.code, body.scattering, plan.disperse, plan.real == Type::Float64 ? 3 : 1)) {}

    SumKernel write() {
        Builder& builder = writer_.builder;
        const Term point = writer_.first_point + builder.lane();
        const Term x = builder.load(writer_.xs, point);
        if (plan_.is_oriented) {
            orient(x, builder.load(writer_.ys, point));
        } else {
            writer_.set(Coordinate::Q, x);
        }
        const Terms means =
            plan_.averages_orientation() ? over_directions(x, writer_.axes[0], writer_.axes[1]) : over_sizes();
        return writer_.finish(writer_.with_slopes(means), separation_.groups);
    }

private:
    /// The particle's c axis is at theta from the beam and phi about it, and the particle is turned by psi about c.
    void orient(Term qx, Term qy) {
        const auto turned = [&](const char* angle, Term u, Term v) {
            const Term radians = writer_.parameter(angle) * (std::numbers::pi / 180);
            const Term cosine = apply(Op::Cos, {radians});
            const Term sine = apply(Op::Sin, {radians});
            return std::array{cosine * u + sine * v, cosine * v - sine * u};
        };
        const auto [along, across] = turned("phi", qx, qy);
        const auto [qc, in_plane] = turned("theta", writer_.real(0), along);
        writer_.set(Coordinate::Q, apply(Op::Sqrt, {qx * qx + qy * qy}));
        writer_.set(Coordinate::Qc, qc);
        if (plan_.model->symmetry == Symmetry::Axial) {
            writer_.set(Coordinate::Qab, apply(Op::Sqrt, {in_plane * in_plane + across * across}));
            return;
        }
        const auto [qa, qb] = turned("psi", in_plane, across);
        writer_.set(Coordinate::Qa, qa);
        writer_.set(Coordinate::Qb, qb);
    }

    Terms over_nodes(SpanTerms rule, const std::function<Terms(Term, Term)>& integrand) {
        Builder& builder = writer_.builder;
        return builder.sum(rule.count, plan_.real, plan_.wants_amplitude ? 2 : 1, [&](Term i) {
            const Term node = (rule.begin + i) * Quadrature::node_size;
            const Term cosine = builder.load(writer_.nodes, node);
            Terms terms = integrand(cosine, builder.load(writer_.nodes, node + 1));
            for (Term& term : terms) term = builder.load(writer_.nodes, node + 2) * term;
            return terms;
        });
    }

    Terms over_directions(Term q, SpanTerms polar, SpanTerms azimuth) {
        return over_nodes(polar, [&](Term cos_polar, Term sin_polar) {
            const Term qab = q * sin_polar;
            writer_.set(Coordinate::Qc, q * cos_polar);
            writer_.set(Coordinate::Qab, qab);
            if (plan_.model->symmetry == Symmetry::Axial) return over_sizes();
            return over_nodes(azimuth, [&](Term cos_azimuth, Term sin_azimuth) {
                writer_.set(Coordinate::Qa, qab * cos_azimuth);
                writer_.set(Coordinate::Qb, qab * sin_azimuth);
                return over_sizes();
            });
        });
    }

    /// From each product's part in `group` (0: its sign and constant part), the terms whose means are needed:
    /// those parts, and then for an amplitude their products in pairs.
    Terms moment_terms(VariableSet group) {
        const Terms values = writer_.evaluate();
        Terms terms;
        for (const Product& product : separation_.products) {
            Term part = writer_.real(group == 0 && product.negative ? -1 : 1);
            for (const Factor& factor : product.factors) {
                if (group == 0 ? factor.variables != 0 : (factor.variables & group) == 0) continue;
                part = factor.divides ? part / values[factor.value] : part * values[factor.value];
            }
            terms.push_back(part);
        }
        const std::size_t count = terms.size();
        for (std::size_t k = 0; plan_.model->has_amplitude && k < count; ++k) {
            for (std::size_t l = k; l < count; ++l)
                terms.push_back(terms[k] * terms[l] * (group == 0 && k != l ? 2 : 1));
        }
        return terms;
    }

    /// The distributions are independent, so the mean of a product is the product of its groups' means.
    Terms over_sizes() {
        Terms means = moment_terms(0);
        for (const VariableSet group : separation_.groups) {
            const Terms part = writer_.over_grid(group, means.size(), 0, [&] { return moment_terms(group); });
            for (std::size_t k = 0; k < means.size(); ++k) means[k] = means[k] * part[k];
        }
        Term mean = writer_.real(0);
        Term mean_square = mean;
        for (std::size_t k = 0; k < means.size(); ++k) {
            Term& total = k < separation_.products.size() ? mean : mean_square;
            total = total + means[k];
        }
        if (!plan_.model->has_amplitude) return {mean};
        return plan_.wants_amplitude ? Terms{mean_square, mean} : Terms{mean_square};
    }

    const KernelPlan& plan_;
    ModelWriter writer_;
    Separation separation_;
};

}  // namespace

SumKernel build_curve_kernel(const KernelPlan& plan, const ModelBody& body, int block_size) {
    return CurveWriter(plan, body, block_size).write();
}

SumKernel build_moments_kernel(const KernelPlan& plan, const ModelBody& body) {
    ModelWriter writer(plan, body, 1);
    const VariableSet all = (VariableSet{1} << plan.disperse.size()) - 1;
    const Terms moments = writer.over_grid(all, 3, 2, [&] {
        const Terms values = writer.evaluate();
        Terms terms;
        for (const Value v :
             {body.volume, body.material_volume, body.effective_radius, body.diameter, body.cross_diameter}) {
            terms.push_back(v == none ? writer.real(1) : values[v]);
        }
        return terms;
    });
    Terms columns = writer.with_slopes(std::span(moments).first(3));
    columns.insert(columns.end(), moments.begin() + 3, moments.end());
    return writer.finish(columns, {all});
}

}  // namespace concord::scattering
