#include <Eigen/SVD>
#include <cmath>

#include "core/fit/least_squares.hpp"

namespace concord::fit {

// By singular values of J itself, with columns of unit length: forming JᵀJ would square the condition number, and a
// pair that the data cannot tell apart would get a finite error out of rounding noise.
std::vector<double> standard_errors(const Linearization& at) {
    const auto rows = static_cast<Eigen::Index>(at.residuals.size());
    Eigen::MatrixXd jacobian =
        Eigen::Map<const Eigen::MatrixXd>(at.jacobian.data(), rows, std::ssize(at.jacobian) / rows);
    const Eigen::VectorXd lengths = jacobian.colwise().norm();
    for (Eigen::Index p = 0; p < jacobian.cols(); ++p) {
        if (lengths[p] > 0) jacobian.col(p) /= lengths[p];
    }
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::HouseholderQRPreconditioner> svd(jacobian, Eigen::ComputeFullV);

    constexpr double negligible_singular_value = 1e-6;  // above the noise of single precision
    std::vector<double> errors;
    for (Eigen::Index p = 0; p < jacobian.cols(); ++p) {
        double variance = 0;
        for (Eigen::Index k = 0; k < jacobian.cols(); ++k) {
            const double share = svd.matrixV()(p, k);
            const double singular = k < svd.singularValues().size() ? svd.singularValues()[k] : 0;
            if (singular > negligible_singular_value) {
                variance += share * share / (singular * singular);
            } else if (std::abs(share) > 1e-4) {
                variance = HUGE_VAL;
            }
        }
        errors.push_back(lengths[p] > 0 ? std::sqrt(variance) / lengths[p] : HUGE_VAL);
    }
    return errors;
}

}  // namespace concord::fit
