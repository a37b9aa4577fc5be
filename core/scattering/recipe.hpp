// What a dataset's `model` names: one model, or P@S. It lists every parameter that a study may set.
#pragma once

#include <filesystem>
#include <memory>

#include "core/scattering/model.hpp"

namespace concord::scattering {

struct Slot : Parameter {
    enum class Kind {
        Continuous,  ///< may be fitted
        Setting,     ///< a real that the curve has no derivative by
        Whole,       ///< a count, or a mode whose `choices` are numbered from `min`
        Named,       ///< one of `choices`, written by its name and held as its position
    };
    Kind kind = Kind::Continuous;
    std::vector<std::string> choices;
    /// For the four slots of a distribution, the slot of their parameter; else -1.
    int owner = -1;
};

/// A disperse parameter's slot is followed by these.
enum DistributionSlot { width_offset = 1, points_offset, reach_offset, shape_offset };

struct Recipe {
    /// A model, and the slot of each of its parameters.
    struct Part {
        std::shared_ptr<const Model> model;
        std::vector<int> slots;
    };
    static constexpr int scale = 0;
    static constexpr int background = 1;

    std::string name;
    std::vector<Slot> slots;
    Part form;
    /// Has no model unless this is P@S.
    Part structure;
    int radius_mode = -1;
    int structure_mode = -1;

    /// The slot's position, or -1.
    int find(std::string_view slot) const;
    std::vector<std::string> slot_names() const;
    std::vector<double> defaults() const;
};

/// Model files are relative to `folder`.
Recipe make_recipe(std::string_view expression, const std::filesystem::path& folder = {});

}  // namespace concord::scattering
