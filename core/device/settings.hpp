// The choices that only a card's own clock can make. core/bench times their candidates, and the suite checks each.
#pragma once

#include <array>
#include <string_view>

namespace concord::device {

/// They change a GPU's speed, and the order in which it rounds. Other devices ignore them.
struct Settings {
    /// The work-group of a curve's kernel.
    int curve_group = 128;
    /// The length of a curve's tasks, in percent of that which just fills the card.
    int task_percent = 100;
    /// The work-group of the kernels of neurons and synapses.
    int neuron_group = 128;
    /// A convolution takes the largest tile that gives this many work-groups for 100 multiprocessors.
    int tile_fill_percent = 75;
    /// Below this share of active neurons, patches are delivered from lists of them.
    int sparse_percent = 8;
    /// The elements of an array that a work item takes at a time.
    int array_elements = 8;

    bool operator==(const Settings&) const = default;
};

struct Tunable {
    enum class Work { Curves, Neurons, DenseLayers, MixedLayers, Arrays };

    /// As it is stored.
    std::string_view name;
    int Settings::*member;
    /// What shows its effect.
    Work work;
    /// The default comes first.
    std::array<int, 3> candidates;
};

inline constexpr auto tunables = std::to_array<Tunable>({
    {"curve_group", &Settings::curve_group, Tunable::Work::Curves, {128, 64, 256}},
    {"task_percent", &Settings::task_percent, Tunable::Work::Curves, {100, 50, 400}},
    {"neuron_group", &Settings::neuron_group, Tunable::Work::Neurons, {128, 64, 256}},
    {"tile_fill_percent", &Settings::tile_fill_percent, Tunable::Work::DenseLayers, {75, 20, 200}},
    {"sparse_percent", &Settings::sparse_percent, Tunable::Work::MixedLayers, {8, 2, 24}},
    {"array_elements", &Settings::array_elements, Tunable::Work::Arrays, {8, 4, 2}},
});

}  // namespace concord::device
