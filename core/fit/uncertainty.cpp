// By singular values of J itself, with columns of unit length: forming JᵀJ would square the condition number, and a
// pair that the data cannot tell apart would get a finite error out of rounding noise.
#include <Eigen/QR>
#include <Eigen/SVD>
#include <cmath>

#include "core/fit/least_squares.hpp"

namespace concord::fit {
namespace {

constexpr double negligible_singular_value = 1e-6;  // above the noise of single precision
constexpr double negligible_share = 1e-4;

/// R of its QR factors, which has the same singular values and right vectors in no more rows than columns.
Eigen::MatrixXd triangle_of(const Eigen::MatrixXd& tall) {
    const Eigen::HouseholderQR<Eigen::MatrixXd> factors(tall);
    return factors.matrixQR().topRows(std::min(tall.rows(), tall.cols())).triangularView<Eigen::Upper>();
}

/// A square that stands for the whole Jacobian.
Eigen::MatrixXd condensed(const Linearization& at, Eigen::Index size) {
    Eigen::Index rows = 0;
    for (const Block& block : at) rows += std::min(std::ssize(block.residuals), std::ssize(block.parameters));
    Eigen::MatrixXd stacked = Eigen::MatrixXd::Zero(std::max(rows, size), size);
    rows = 0;
    for (const Block& block : at) {
        if (block.jacobian.empty()) continue;
        const Eigen::MatrixXd own = triangle_of(Eigen::Map<const Eigen::MatrixXd>(
            block.jacobian.data(), std::ssize(block.residuals), std::ssize(block.parameters)));
        stacked(Eigen::seqN(rows, own.rows()), block.parameters) = own;
        rows += own.rows();
    }
    return triangle_of(stacked);
}

/// The covariance is seen·seenᵀ, and the columns of `unseen` are the changes that the data do not feel.
struct Directions {
    Eigen::MatrixXd seen;
    Eigen::MatrixXd unseen;
};

Directions directions_of(const Eigen::MatrixXd& triangle) {
    const Eigen::Index size = triangle.cols();
    // Its norm bounds the least singular value, and it is far quicker to find.
    const Eigen::MatrixXd inverse =
        triangle.triangularView<Eigen::Upper>().solve(Eigen::MatrixXd::Identity(size, size));
    if (triangle.diagonal().all() && inverse.norm() < 1 / negligible_singular_value)
        return {inverse, Eigen::MatrixXd(size, 0)};
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(triangle, Eigen::ComputeFullV);
    const Eigen::Index rank = (svd.singularValues().array() > negligible_singular_value).count();
    return {svd.matrixV().leftCols(rank) * svd.singularValues().head(rank).cwiseInverse().asDiagonal(),
            svd.matrixV().rightCols(size - rank)};
}

/// Between its rows.
Eigen::MatrixXd cosines_of(Eigen::MatrixXd vectors) {
    for (Eigen::Index p = 0; p < vectors.rows(); ++p) vectors.row(p).normalize();
    return vectors * vectors.transpose();
}

}  // namespace

Uncertainty uncertainty_at(const Linearization& at, std::size_t parameters) {
    const auto size = static_cast<Eigen::Index>(parameters);
    Eigen::MatrixXd triangle = condensed(at, size);
    const Eigen::MatrixXd curvature = triangle.transpose() * triangle;
    const Eigen::VectorXd lengths = triangle.colwise().norm();
    for (Eigen::Index p = 0; p < size; ++p) triangle.col(p).normalize();
    const Directions directions = directions_of(triangle);
    const Eigen::MatrixXd correlated = cosines_of(directions.seen);
    const Eigen::MatrixXd entangled = cosines_of(directions.unseen);
    const Eigen::VectorXd shares = directions.unseen.rowwise().norm();
    const auto is_determined = [&](Eigen::Index p) { return shares[p] <= negligible_share; };

    Uncertainty found;
    for (Eigen::Index p = 0; p < size; ++p) {
        found.errors.push_back(is_determined(p) ? directions.seen.row(p).norm() / lengths[p] : HUGE_VAL);
        found.curvature.emplace_back(curvature.col(p).begin(), curvature.col(p).end());
        Point& correlations = found.correlations.emplace_back(size, NAN);
        std::vector<std::size_t>& partners = found.inseparable.emplace_back();
        for (Eigen::Index other = 0; other < size; ++other) {
            if (is_determined(p) && is_determined(other)) correlations[other] = other == p ? 1 : correlated(other, p);
            if (other != p && !is_determined(p) && !is_determined(other) && std::abs(entangled(other, p)) > 0.01)
                partners.push_back(other);
        }
    }
    return found;
}

}  // namespace concord::fit
