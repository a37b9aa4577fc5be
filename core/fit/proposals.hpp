// Where a chain tries to go next. Nothing here changes while samples are kept, so the chains are exactly Markov's.
#pragma once

#include <Eigen/Core>

#include "core/fit/random_generator.hpp"
#include "core/fit/search.hpp"

namespace concord::fit {

/// The lower factor of a covariance, even where that is nearly singular or its scales differ widely.
Eigen::MatrixXd root_of(const Eigen::MatrixXd& covariance);

Eigen::VectorXd normal_vector(Eigen::Index size, RandomGenerator& random);

class Proposals {
public:
    /// `archive` has earlier states as its columns, and is not empty. `fallback` widens a spread that has collapsed.
    Proposals(Eigen::MatrixXd archive, const Eigen::MatrixXd& fallback);

    struct Move {
        Point to;
        /// The logarithm of the chance of proposing the way back, over that of this move.
        double log_ratio = 0;
    };
    /// As in DREAM: by a multiple of the difference of two earlier states, in all of the parameters or in some.
    Move jump(const Point& from, RandomGenerator& random) const;
    /// Anywhere, from a Student's t that is fitted to the archive. Near a Gaussian, each such step forgets the last.
    Move draw(const Point& from, RandomGenerator& random) const;

private:
    double log_density(const Point& point) const;

    Eigen::MatrixXd archive_;
    Eigen::VectorXd centre_;
    Eigen::MatrixXd root_;
};

}  // namespace concord::fit
