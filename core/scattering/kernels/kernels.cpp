#include "core/scattering/kernels/kernels.hpp"

#include <algorithm>
#include <map>

#include "core/kernel/side_by_side.hpp"
#include "core/scattering/kernels/model_writer.hpp"
#include "core/scattering/kernels/spin_channels.hpp"
#include "core/scattering/models/composite_model.hpp"

namespace concord::scattering {
namespace {

using namespace kernel;

class CurveWriter {
public:
    CurveWriter(const KernelPlan& plan, const ModelBody& body, int block_size)
        : plan_(plan),
          body_(body),
          writer_(plan, body, block_size),
          // Squaring a sum of products subtracts large numbers, which single precision cannot afford.
          separation_(separate(body.code, body.scattering, plan.disperse, plan.real == Type::Float64 ? 3 : 1)),
          channels_{{writer_.real(1)}} {}

    SumKernel write() {
        Builder& builder = writer_.builder;
        const Term point = writer_.first_point + builder.lane();
        const Term x = builder.load(writer_.xs, point);
        const Term y = plan_.reads_vectors() ? builder.load(writer_.ys, point) : Term{};
        const Term q = y ? apply(Op::Sqrt, {x * x + y * y}) : x;
        writer_.set(Coordinate::Q, q);
        if (plan_.is_magnetic())
            channels_ = spin_channels(plan_, {writer_.parameters.begin(), writer_.parameters.end() - 1}, x, y);
        sum_undirected_groups();
        Terms means;
        if (plan_.is_oriented) {
            means = over_turns(in_particle_frame(x, y), 0);
        } else {
            means = plan_.averages_orientation() ? over_directions(q, writer_.axes[0], writer_.axes[1]) : over_sizes();
        }
        return writer_.finish(writer_.with_slopes(means), separation_.groups);
    }

private:
    /// Along the axes a, b and c.
    using Components = std::array<Term, 3>;

    std::size_t mean_count() const { return plan_.wants_amplitude ? 2 : 1; }

    /// q as seen by a particle that has turned about one of its axes.
    static Components turned(Components q, int axis, Term degrees) {
        const auto [cosine, sine] = cosine_and_sine(degrees);
        const Term u = q.at((axis + 1) % 3);
        const Term v = q.at((axis + 2) % 3);
        q.at((axis + 1) % 3) = cosine * u + sine * v;
        q.at((axis + 2) % 3) = cosine * v - sine * u;
        return q;
    }

    /// The particle's c axis is at theta from the beam and phi about it, and the particle is turned by psi about c.
    Components in_particle_frame(Term qx, Term qy) {
        Components q{qx, qy, writer_.real(0)};
        for (const auto& [name, axis] : {std::pair{"phi", 2}, {"theta", 1}, {"psi", 2}}) {
            const int p = plan_.model->find(name);
            if (p >= 0 && plan_.model->parameters[p].role == Role::Orientation)
                q = turned(q, axis, writer_.parameters[p]);
        }
        return q;
    }

    /// The distributions of phi, theta and psi turn the particle further, about its own a, b and c.
    Terms over_turns(const Components& q, std::size_t level) {
        if (level == plan_.jittered.size()) {
            writer_.set(Coordinate::Qa, q[0]);
            writer_.set(Coordinate::Qb, q[1]);
            writer_.set(Coordinate::Qc, q[2]);
            writer_.set(Coordinate::Qab, apply(Op::Sqrt, {q[0] * q[0] + q[1] * q[1]}));
            return over_sizes();
        }
        const int p = plan_.jittered[level];
        const std::string& name = plan_.model->parameters[p].name;
        const int axis = name == "phi" ? 0 : (name == "theta" ? 1 : 2);
        return writer_.over_points(writer_.axes[level], p, mean_count(), 0,
                                   [&](Term degrees) { return over_turns(turned(q, axis, degrees), level + 1); });
    }

    Terms over_nodes(ModelWriter::SpanTerms rule, const std::function<Terms(Term, Term)>& integrand) {
        Builder& builder = writer_.builder;
        return builder.sum(rule.count, plan_.real, mean_count(), [&](Term i) {
            const Term node = (rule.begin + i) * Quadrature::node_size;
            const Term cosine = builder.load(writer_.nodes, node);
            Terms terms = integrand(cosine, builder.load(writer_.nodes, node + 1));
            for (Term& term : terms) term = builder.load(writer_.nodes, node + 2) * term;
            return terms;
        });
    }

    Terms over_directions(Term q, ModelWriter::SpanTerms polar, ModelWriter::SpanTerms azimuth) {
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
    Terms channel_terms(VariableSet group, const Terms& values) {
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

    /// The channels are written side by side, so that they share what does not depend on an SLD.
    Terms moment_terms(VariableSet group) {
        std::vector<Terms> inputs;
        for (const SpinChannel& channel : channels_) {
            inputs.push_back(writer_.inputs());
            for (const auto& [parameter, sld] : channel.slds) inputs.back()[parameter] = sld;
        }
        Terms all;
        for (const Terms& values : copy_side_by_side(writer_.builder, body_.code, inputs)) {
            for (const Term term : channel_terms(group, values)) all.push_back(term);
        }
        return all;
    }

    std::size_t terms_per_channel() const {
        const std::size_t count = separation_.products.size();
        return count + (plan_.model->has_amplitude ? count * (count + 1) / 2 : 0);
    }

    Terms sum_group(VariableSet group) {
        return writer_.over_grid(group, channels_.size() * terms_per_channel(), 0, [&] { return moment_terms(group); });
    }

    /// Sums once, and not for each direction, the groups whose factors read only |q|.
    void sum_undirected_groups() {
        std::vector<int> components;
        for (const Coordinate c : {Coordinate::Qa, Coordinate::Qb, Coordinate::Qc, Coordinate::Qab})
            components.push_back(static_cast<int>(plan_.model->parameters.size()) + static_cast<int>(c));
        const std::vector<VariableSet> reads = dependence(body_.code, components);
        VariableSet directed = 0;
        for (const Product& product : separation_.products) {
            for (const Factor& factor : product.factors) directed |= reads[factor.value] != 0 ? factor.variables : 0;
        }
        for (const VariableSet group : separation_.groups) {
            if ((group & directed) == 0) undirected_[group] = sum_group(group);
        }
    }

    /// The distributions are independent, so the mean of a product is the product of its groups' means.
    Terms over_sizes() {
        Terms means = moment_terms(0);
        for (const VariableSet group : separation_.groups) {
            const Terms part = undirected_.contains(group) ? undirected_[group] : sum_group(group);
            for (std::size_t k = 0; k < means.size(); ++k) means[k] = means[k] * part[k];
        }
        Term mean = writer_.real(0);
        Term mean_square = mean;
        for (std::size_t k = 0; k < means.size(); ++k) {
            Term& total = k % terms_per_channel() < separation_.products.size() ? mean : mean_square;
            total = total + channels_[k / terms_per_channel()].weight * means[k];
        }
        if (!plan_.model->has_amplitude) return {mean};
        return plan_.wants_amplitude ? Terms{mean_square, mean} : Terms{mean_square};
    }

    const KernelPlan& plan_;
    const ModelBody& body_;
    ModelWriter writer_;
    Separation separation_;
    std::vector<SpinChannel> channels_;
    std::map<VariableSet, Terms> undirected_;
};

}  // namespace

bool KernelPlan::may_meet_impossible() const {
    return std::any_of(model->rules.begin(), model->rules.end(), [&](const Rule& rule) {
        return !rule.is_warning && std::ranges::find_first_of(rule.parameters, disperse) != rule.parameters.end();
    });
}

int KernelPlan::parameter_count() const {
    const auto own = static_cast<int>(model->parameters.size());
    if (!is_magnetic()) return own;
    const auto slds = static_cast<int>(std::ranges::count(model->parameters, Role::Sld, &Parameter::role));
    return own + slds * static_cast<int>(Magnetisation::Count) + static_cast<int>(Polarisation::Count);
}

SumKernel build_curve_kernel(const KernelPlan& plan, const ModelBody& body, int block_size) {
    return CurveWriter(plan, body, block_size).write();
}

SumKernel build_moments_kernel(const KernelPlan& plan, const ModelBody& body) {
    ModelWriter writer(plan, body, 1);
    const VariableSet all = (VariableSet{1} << plan.disperse.size()) - 1;
    const Terms moments = writer.over_grid(all, mean_moments, 3, [&] {
        const Terms values = writer.evaluate();
        const auto value = [&](Value v) { return v == none ? writer.real(1) : values[v]; };
        Term radius = writer.real(1);
        for (int mode = 1; mode <= std::ssize(body.effective_radii); ++mode)
            radius = select(equal(writer.parameters.back(), mode), value(body.effective_radii[mode - 1]), radius);
        Terms terms{value(body.volume),
                    value(body.material_volume),
                    radius,
                    writer.real(1),
                    value(body.diameter),
                    value(body.cross_diameter),
                    body.extra_azimuths == none ? writer.real(0) : values[body.extra_azimuths]};
        for (Term& term : terms) term = body.is_possible == none ? term : select(values[body.is_possible], term, 0);
        return terms;
    });
    Terms columns = writer.with_slopes(std::span(moments).first(mean_moments));
    columns.insert(columns.end(), moments.begin() + mean_moments, moments.end());
    return writer.finish(columns, {all});
}

}  // namespace concord::scattering
