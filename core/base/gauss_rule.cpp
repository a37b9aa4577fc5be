// Stieltjes' procedure gives the recurrence of the weight's orthogonal polynomials, and the eigenvalues of that
// recurrence are the nodes (Golub and Welsch).
#include "core/base/gauss_rule.hpp"

#include <Eigen/Eigenvalues>

#include "core/base/gauss_legendre.hpp"

namespace concord {

GaussRule gauss_rule(const std::function<double(double)>& weight, double from, double to, int count) {
    const UnitRule fine = unit_gauss_legendre(count + 100);
    const auto size = static_cast<Eigen::Index>(fine.x.size());
    const Eigen::VectorXd x = from + (to - from) * Eigen::ArrayXd::Map(fine.x.data(), size);
    Eigen::VectorXd current(size);
    for (Eigen::Index i = 0; i < size; ++i) current[i] = std::sqrt((to - from) * fine.weight[i] * weight(x[i]));
    const double total = current.squaredNorm();
    current.normalize();

    Eigen::VectorXd previous = Eigen::VectorXd::Zero(size);
    Eigen::VectorXd diagonal(count);
    Eigen::VectorXd beside(count);
    for (int k = 0; k < count; ++k) {
        Eigen::VectorXd next = x.cwiseProduct(current) - (k == 0 ? 0 : beside[k - 1]) * previous;
        diagonal[k] = next.dot(current);
        next -= diagonal[k] * current;
        beside[k] = next.norm();
        previous = current;
        current = next / beside[k];
    }
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.computeFromTridiagonal(diagonal, beside.head(count - 1));
    GaussRule rule;
    for (int k = 0; k < count; ++k) {
        rule.x.push_back(solver.eigenvalues()[k]);
        rule.weight.push_back(total * std::pow(solver.eigenvectors()(0, k), 2));
    }
    return rule;
}

}  // namespace concord
