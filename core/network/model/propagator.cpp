#include "core/network/model/propagator.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "core/network/model/algebra.hpp"

namespace concord::network {
namespace {

/// A series over h/2³⁰, doubled 30 times, is right to rounding for times of up to 10⁶ time constants, and stays bounded
/// up to 10⁹. A fixed composite model serves entries that are known only as a kernel runs.
constexpr int doublings = 30;
constexpr int series_order = 5;

template <typename Number>
using Square = std::vector<std::vector<Number>>;

/// a·b·scale + plus·weight
template <typename Number>
Square<Number> product(const Square<Number>& a, const Square<Number>& b, double scale, const Square<Number>& plus,
                       double weight) {
    Square<Number> result = plus;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < a.size(); ++j) {
            Number sum = a[i][0] * b[0][j];
            for (std::size_t k = 1; k < a.size(); ++k) sum = sum + a[i][k] * b[k][j];
            result[i][j] = scale * sum + weight * plus[i][j];
        }
    }
    return result;
}

/// For m = A h, gives E and S/h.
template <typename Number>
std::pair<Square<Number>, Square<Number>> by_doubling(Square<Number> m, Number zero, Number one) {
    Square<Number> identity(m.size(), std::vector<Number>(m.size(), zero));
    for (std::size_t i = 0; i < m.size(); ++i) identity[i][i] = one;
    m = product(m, identity, std::ldexp(1, -doublings), identity, 0);
    Square<Number> mean = identity;
    for (int order = series_order; order > 1; --order) mean = product(m, mean, 1.0 / order, identity, 1);
    Square<Number> change = product(m, mean, 1, identity, 0);
    for (int k = 0; k < doublings; ++k) {
        mean = product(change, mean, 0.5, mean, 1);
        change = product(change, change, 1, change, 2);
    }
    return {change, mean};
}

template <typename From, typename Convert>
auto converted(const Square<From>& matrix, Convert convert) {
    Square<decltype(convert(matrix[0][0]))> result(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i)
        std::transform(matrix[i].begin(), matrix[i].end(), std::back_inserter(result[i]), convert);
    return result;
}

bool is_numeric(const Matrix& matrix) {
    return std::all_of(matrix.begin(), matrix.end(), [](const Exprs& row) {
        return std::all_of(row.begin(), row.end(), [](Expr entry) { return entry.is_constant(); });
    });
}

/// Whether a variable's change feeds back to it by way of another.
std::vector<bool> on_cycles(const Matrix& rates) {
    Square<bool> reaches = converted(rates, [](Expr entry) { return !entry.is(0); });
    for (std::size_t i = 0; i < rates.size(); ++i) reaches[i][i] = false;
    for (std::size_t k = 0; k < rates.size(); ++k) {
        for (std::vector<bool>& row : reaches) {
            for (std::size_t j = 0; row[k] && j < rates.size(); ++j) row[j] = row[j] || reaches[k][j];
        }
    }
    std::vector<bool> cyclic(rates.size());
    for (std::size_t i = 0; i < rates.size(); ++i) cyclic[i] = reaches[i][i];
    return cyclic;
}

/// With arbitrary positive numbers for whatever is not known yet.
double typical_value(Expr formula) {
    const Expr value = formula.graph->rewrite(Exprs{formula}, [](Expr at) {
        if (at.is_constant() || at.node().kind == Kind::Operation) return Expr{};
        return at.graph->constant(1.5 + std::sin(at.id) / 2);
    })[0];
    return value.node().number;
}

}  // namespace

Propagator propagator_of(const Matrix& rates, Expr time) {
    Graph& graph = *time.graph;
    const Matrix scaled = converted(rates, [&](Expr rate) { return times(rate, time); });
    Matrix change;
    Matrix mean;
    if (is_numeric(scaled)) {
        const auto numbers = by_doubling(converted(scaled, [](Expr entry) { return entry.node().number; }), 0.0, 1.0);
        change = converted(numbers.first, [&](double entry) { return graph.constant(entry); });
        mean = converted(numbers.second, [&](double entry) { return graph.constant(entry); });
    } else {
        std::tie(change, mean) = by_doubling(scaled, graph.constant(0), graph.constant(1));
    }
    const std::vector<bool> cyclic = on_cycles(rates);
    for (std::size_t i = 0; i < rates.size(); ++i) {
        if (cyclic[i]) continue;
        change[i][i] = apply(Op::Expm1, {scaled[i][i]});
        mean[i][i] = exprel(scaled[i][i]);
    }
    return {change, converted(mean, [&](Expr entry) { return times(entry, time); })};
}

bool has_plain_decays(const Matrix& rates) {
    const std::vector<bool> cyclic = on_cycles(rates);
    std::vector<std::size_t> coupled;
    for (std::size_t i = 0; i < rates.size(); ++i) {
        if (cyclic[i]) coupled.push_back(i);
        if (!cyclic[i] && rates[i][i].is(0)) return false;
    }
    if (coupled.empty()) return true;
    const auto size = static_cast<Eigen::Index>(coupled.size());
    Eigen::MatrixXd block(size, size);
    bool is_known = true;
    for (Eigen::Index i = 0; i < size; ++i) {
        for (Eigen::Index j = 0; j < size; ++j) {
            block(i, j) = typical_value(rates[coupled[i]][coupled[j]]);
            is_known = is_known && rates[coupled[i]][coupled[j]].is_constant();
        }
    }
    const Eigen::VectorXcd values = Eigen::EigenSolver<Eigen::MatrixXd>(block, false).eigenvalues();
    const double largest = values.cwiseAbs().maxCoeff();
    return std::all_of(values.begin(), values.end(), [&](std::complex<double> value) {
        return std::abs(value) > 1e-13 * largest && (!is_known || std::abs(value.imag()) < 1e-6 * std::abs(value));
    });
}

}  // namespace concord::network
