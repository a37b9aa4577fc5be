// A model as a fragment of IR.
#pragma once

#include "core/kernel/lower.hpp"
#include "core/scattering/models/model.hpp"

namespace concord::scattering {

/// The inputs of a model's body that follow its parameters. For a Detector model, Qa and Qb are qx and qy.
enum class Coordinate { Q, Qa, Qb, Qc, Qab, Count };

/// The variables that hold what a file declares. No file can spell their names, so they clash with none.
std::string radius_variable(std::size_t mode);
std::string rule_variable(std::size_t position);
constexpr const char* average_variable = "average intensity";
constexpr const char* powder_variable = "average amplitude";

/// The names by which a model of this symmetry reads q.
std::vector<std::pair<std::string, Coordinate>> coordinates_of(Symmetry symmetry);

/// Values that the model does not define are `none`.
struct ModelBody {
    kernel::Kernel code;
    /// The amplitude if the model has one, else the intensity.
    kernel::Value scattering;
    kernel::Value volume;
    kernel::Value material_volume;
    kernel::Value diameter;
    kernel::Value cross_diameter;
    kernel::Value extra_azimuths;
    /// One for each mode.
    std::vector<kernel::Value> effective_radii;
    /// Whether the shape can exist.
    kernel::Value is_possible;
};

/// With `skips_impossible`, a shape that breaks a rule scatters nothing.
ModelBody lower_model(const Model& model, kernel::Type real, bool is_oriented, bool skips_impossible);

/// See Model::rule_kernel.
kernel::Kernel build_rule_kernel(const Model& model);

/// From the parameters and then q in one buffer, writes to another about how many turns the model's own loops take.
/// Those of an average over directions do not count for an oriented particle.
kernel::Kernel build_turns_kernel(const Model& model, bool is_oriented);

}  // namespace concord::scattering
