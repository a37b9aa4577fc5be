#include "core/kernel/side_by_side.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "core/kernel/separate.hpp"

namespace concord::kernel {
namespace {

/// For each instruction, whether the sets need one each. Nothing if they cannot share their regions.
std::optional<std::vector<bool>> differences(const Kernel& fragment, std::span<const Terms> inputs) {
    std::vector<int> differing;
    for (int i = 0; i < std::ssize(inputs[0]); ++i) {
        if (std::ranges::any_of(inputs, [&](const Terms& set) { return set[i].value != inputs[0][i].value; }))
            differing.push_back(i);
    }
    if (differing.empty() || std::ssize(differing) > std::numeric_limits<VariableSet>::digits) return std::nullopt;
    const std::vector<VariableSet> reads = dependence(fragment, differing);
    std::vector<bool> differs;
    for (Value v = 0; v < fragment.size(); ++v) {
        differs.push_back(reads[fragment[v].op == Op::Update ? fragment[v].operands[0] : v] != 0);
        if (differs.back() && opens_region(fragment[v].op)) return std::nullopt;
    }
    return differs;
}

}  // namespace

std::vector<Terms> copy_side_by_side(Builder& builder, const Kernel& fragment, std::span<const Terms> inputs) {
    const std::optional<std::vector<bool>> differs = differences(fragment, inputs);
    std::vector<Terms> copies(inputs.size());
    if (!differs) {
        std::ranges::transform(inputs, copies.begin(), [&](const Terms& set) { return builder.copy(fragment, set); });
        return copies;
    }
    for (Value v = 0; v < fragment.size(); ++v) {
        for (std::size_t set = 0; set < inputs.size(); ++set) {
            const bool is_own = set == 0 || (*differs)[v];
            copies[set].push_back(is_own ? builder.copy(fragment, v, inputs[set], copies[set]) : copies[0][v]);
        }
    }
    return copies;
}

}  // namespace concord::kernel
