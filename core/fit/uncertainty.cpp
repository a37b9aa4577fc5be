#include <Eigen/SVD>
#include <cmath>

#include "core/fit/least_squares.hpp"

namespace concord::fit {

// By singular values of J itself, with columns of unit length: forming JᵀJ would square the condition number, and a
// pair that the data cannot tell apart would get a finite error out of rounding noise.
Uncertainty uncertainty_at(const Linearization& at) {
    const auto rows = static_cast<Eigen::Index>(at.residuals.size());
    Eigen::MatrixXd jacobian =
        Eigen::Map<const Eigen::MatrixXd>(at.jacobian.data(), rows, std::ssize(at.jacobian) / rows);
    const Eigen::MatrixXd curvature = jacobian.transpose().lazyProduct(jacobian);
    const Eigen::VectorXd lengths = jacobian.colwise().norm();
    for (Eigen::Index p = 0; p < jacobian.cols(); ++p) {
        if (lengths[p] > 0) jacobian.col(p) /= lengths[p];
    }
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::HouseholderQRPreconditioner> svd(jacobian, Eigen::ComputeFullV);

    constexpr double negligible_singular_value = 1e-6;  // above the noise of single precision
    constexpr double negligible_share = 1e-4;
    const Eigen::Index size = jacobian.cols();
    const Eigen::Index rank = (svd.singularValues().array() > negligible_singular_value).count();
    const Eigen::MatrixXd seen =
        svd.matrixV().leftCols(rank) * svd.singularValues().head(rank).cwiseInverse().asDiagonal();
    const Eigen::MatrixXd unseen = svd.matrixV().rightCols(size - rank);
    const auto is_determined = [&](Eigen::Index p) { return unseen.row(p).norm() <= negligible_share; };

    Uncertainty found;
    for (Eigen::Index p = 0; p < size; ++p) {
        found.errors.push_back(is_determined(p) ? seen.row(p).norm() / lengths[p] : HUGE_VAL);
        found.curvature.emplace_back(curvature.col(p).begin(), curvature.col(p).end());
        Point& correlations = found.correlations.emplace_back(size, NAN);
        std::vector<std::size_t>& partners = found.inseparable.emplace_back();
        for (Eigen::Index other = 0; other < size; ++other) {
            const auto cosine = [&](const Eigen::MatrixXd& of) {
                return of.row(p).normalized().dot(of.row(other).normalized());
            };
            if (is_determined(p) && is_determined(other)) correlations[other] = other == p ? 1 : cosine(seen);
            if (other != p && !is_determined(p) && !is_determined(other) && std::abs(cosine(unseen)) > 0.01)
                partners.push_back(other);
        }
    }
    return found;
}

}  // namespace concord::fit
