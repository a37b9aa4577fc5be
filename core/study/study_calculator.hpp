// A study's calculators on one device: what run and fit have in common.
#pragma once

#include <deque>

#include "core/base/stopwatch.hpp"
#include "core/study/compute.hpp"
#include "core/study/constraints.hpp"

namespace concord::study {

class StudyCalculator {
public:
    /// Differentiates by every slot that has slopes in `start`.
    StudyCalculator(const Study& study, const Target& target, const Resolver::Resolved& start);

    const std::vector<int>& varied(std::size_t dataset) const { return varied_[dataset]; }

    struct Evaluation {
        Results results;
        /// [dataset][varied slot][point]
        std::vector<scattering::Columns> slopes;
    };
    Evaluation evaluate(const Resolver::Resolved& resolved, const Control& control);

    /// Throws ComputeError at the first value that is not finite.
    void require_finite(const Results& results) const;
    /// Sets the seconds since this was made.
    void record_time(Results& results) const;

private:
    Stopwatch watch_;
    const Study& study_;
    device::DeviceInfo device_;
    device::Precision precision_;
    std::vector<std::vector<int>> varied_;
    std::deque<scattering::Calculator> calculators_;
};

}  // namespace concord::study
