// One dataset's curve as a function of its parameters, for a caller who evaluates it many times.
#pragma once

#include "core/study/scattering/study_calculator.hpp"

namespace concord::study {

class CurveFunction {
public:
    /// The study has one dataset, with a measurement and no constraint. The target's devices outlive it.
    CurveFunction(ScatteringStudy study, Target target);

    const Dataset& dataset() const { return study_.datasets[0]; }

    struct Values {
        /// The curve, and then its slope by each of the varied parameters.
        scattering::Columns columns;
        std::vector<std::string> warnings;
    };
    /// Takes a value for each parameter, within its limits. The spot check and the check of grids are made in calls 1,
    /// 2, 4, 8..., and when a value goes a quarter beyond those checked. Throws InputError, ComputeError or Stopped.
    Values evaluate(std::span<const double> values, const std::vector<int>& varied, const Control& control);

private:
    Values evaluate_on(const Target& target, const Resolver::Resolved& resolved);

    bool is_check_due(const std::vector<double>& values);

    ScatteringStudy study_;
    Target target_;
    /// That which the calculators use, which may be in double precision after all.
    std::optional<Target> chosen_;
    Control control_;
    Resolver resolver_;
    /// By the varied parameters.
    std::map<std::vector<int>, StudyCalculator> calculators_;
    std::size_t calls_ = 0;
    /// For each parameter, the greatest magnitude that has been checked.
    std::vector<double> checked_;
    /// Once a spot check has failed, each result carries its warning.
    std::string distrust_;
};

}  // namespace concord::study
