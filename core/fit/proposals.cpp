#include "core/fit/proposals.hpp"

#include <Eigen/Cholesky>

namespace concord::fit {
namespace {

/// Of the Student's t: its tails must be heavier than the posterior's.
constexpr int degrees_of_freedom = 8;

}  // namespace

Eigen::MatrixXd root_of(const Eigen::MatrixXd& covariance) {
    const Eigen::VectorXd scales = covariance.diagonal().cwiseSqrt().cwiseMax(1e-150);
    Eigen::MatrixXd scaled = scales.cwiseInverse().asDiagonal() * covariance * scales.cwiseInverse().asDiagonal();
    scaled.diagonal().setConstant(1 + 1e-10);
    return scales.asDiagonal() * Eigen::MatrixXd(scaled.llt().matrixL());
}

Eigen::VectorXd normal_vector(Eigen::Index size, RandomGenerator& random) {
    Eigen::VectorXd numbers(size);
    for (double& number : numbers) number = random.normal();
    return numbers;
}

Proposals::Proposals(Eigen::MatrixXd archive, const Eigen::MatrixXd& fallback)
    : archive_(std::move(archive)), centre_(archive_.rowwise().mean()) {
    const Eigen::MatrixXd offsets = archive_.colwise() - centre_;
    root_ = root_of(offsets.lazyProduct(offsets.transpose()) / static_cast<double>(archive_.cols()) + 1e-8 * fallback);
}

Proposals::Move Proposals::jump(const Point& from, RandomGenerator& random) const {
    const auto any_state = [&] { return archive_.col(static_cast<Eigen::Index>(random.below(archive_.cols()))); };
    Eigen::VectorXd step = any_state();
    step -= any_state();
    step += 0.05 * root_.lazyProduct(normal_vector(step.size(), random));
    if (random.chance(0.25)) {
        const auto surely = static_cast<Eigen::Index>(random.below(from.size()));
        for (Eigen::Index p = 0; p < step.size(); ++p) step[p] *= p == surely || random.chance(0.4) ? 1 : 0;
    }
    // The best length for a Gaussian; a whole difference, which leads from one mode to another; or short, for a bend.
    double length = 2.38 / std::sqrt(2.0 * static_cast<double>(std::max<Eigen::Index>(step.count(), 1)));
    if (const double kind = random.uniform(); kind < 0.1) {
        length = 1;
    } else if (kind < 0.45) {
        length *= std::pow(0.03, random.uniform());
    }
    Move move{from};
    for (Eigen::Index p = 0; p < step.size(); ++p) move.to[p] += length * step[p];
    return move;
}

Proposals::Move Proposals::draw(const Point& from, RandomGenerator& random) const {
    const double stretch = std::sqrt(degrees_of_freedom / normal_vector(degrees_of_freedom, random).squaredNorm());
    const Eigen::VectorXd drawn = centre_ + stretch * root_.lazyProduct(normal_vector(centre_.size(), random));
    Move move{{drawn.begin(), drawn.end()}};
    move.log_ratio = log_density(from) - log_density(move.to);
    return move;
}

double Proposals::log_density(const Point& point) const {
    const Eigen::VectorXd offset = Eigen::Map<const Eigen::VectorXd>(point.data(), centre_.size()) - centre_;
    const double distance = root_.triangularView<Eigen::Lower>().solve(offset).squaredNorm();
    return -0.5 * static_cast<double>(degrees_of_freedom + centre_.size()) * std::log1p(distance / degrees_of_freedom);
}

}  // namespace concord::fit
