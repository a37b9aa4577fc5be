// A scattering model, as read from a model file. docs/model-language.md describes the file.
#pragma once

#include <limits>
#include <string_view>

#include "core/kernel/ir.hpp"
#include "core/language/syntax.hpp"
#include "core/scattering/known_values.hpp"

namespace concord::scattering {

constexpr double unlimited = std::numeric_limits<double>::infinity();

enum class Role { Plain, Size, Sld, Orientation };

struct Parameter {
    std::string name;
    std::string unit;
    std::string about;
    double default_value = 0;
    double min = -unlimited;
    double max = unlimited;
    Role role = Role::Plain;
};

/// Says which directions an orientation average must visit.
enum class Symmetry { Isotropic, Axial, Orthorhombic, None };

struct Model {
    std::string name;
    std::string title;
    std::string category;
    std::string description;
    std::string formula;
    std::string reference;
    std::vector<Parameter> parameters;
    Symmetry symmetry = Symmetry::Isotropic;
    bool has_amplitude = false;
    std::vector<std::string> radius_modes;
    std::vector<KnownSet> known;
    std::vector<language::Function> functions;
    std::vector<language::Statement> statements;

    bool is_structure_factor() const { return category == "structure-factor"; }
    bool is_oriented() const { return symmetry != Symmetry::Isotropic; }
    /// The parameter's position, or -1.
    int find(std::string_view parameter) const;
};

/// `shared` are functions that the model may call besides its own.
Model parse_model(std::string_view source, const std::string& file, std::vector<language::Function> shared);

/// The inputs of a model's body that follow its parameters.
enum class Coordinate { Q, Qa, Qb, Qc, Qab, Count };

/// A model as a fragment of IR. Values that the model does not define are `none`.
struct ModelBody {
    kernel::Kernel code;
    /// The amplitude if the model has one, else the intensity.
    kernel::Value scattering;
    kernel::Value volume;
    kernel::Value material_volume;
    kernel::Value diameter;
    kernel::Value cross_diameter;
    kernel::Value effective_radius;
};

/// Radius modes count from 1; 0 asks for no effective radius.
ModelBody lower_model(const Model& model, kernel::Type real, int radius_mode);

}  // namespace concord::scattering
