// A model's values from an independent source, which its file holds.
#pragma once

#include <optional>

#include "core/language/syntax.hpp"

namespace concord::scattering {

struct Model;

/// What a model gives for one set of parameters, with a scale of 1 and no background.
struct KnownSet {
    static constexpr double usual_error = 2e-9;

    struct Intensity {
        /// |q|, or qx.
        double x;
        std::optional<double> qy;
        double value;
    };
    struct Radius {
        int mode;
        double value;
    };
    std::string name;
    /// Those that differ from the defaults, by their names in a study.
    std::vector<language::Declaration::Attribute> parameters;
    std::vector<Intensity> intensities;
    std::vector<Radius> radii;
    std::optional<double> volume_ratio;
    /// What the source of the intensities may be off by, relative to them.
    double error = usual_error;
};

/// Reads a declaration whose keyword starts with `known`.
void declare_known(std::vector<KnownSet>& sets, const language::Declaration& declaration);

/// Throws InputError for a known value of something that the model does not have.
void check_known_values(const Model& model, const std::string& file);

/// The kinds of known value that a model should have and has not, such as "2-D" or "effective radius 3".
std::vector<std::string> missing_known_values(const Model& model);

}  // namespace concord::scattering
