// One pass over a formula, as operands and their strides along as few axes as will do.
#pragma once

#include <optional>

#include "core/arrays/formula.hpp"
#include "core/arrays/kernels/accumulator.hpp"

namespace concord::arrays {

/// The operands of every pass, in order. A formula's leaves are its inputs.
enum : std::uint8_t { ResultOperand, CarryOperand, FirstInput };

struct Operand {
    /// Null for a carry that there is not.
    std::shared_ptr<device::Buffer> buffer;
    Type type;
    Index offset = 0;
    bool is_swapped = false;
    bool is_list = false;
};

struct Axis {
    Index count = 1;
    /// One for each operand.
    std::vector<Index> strides;
    /// See Formula::paces.
    Index pace = size_limit;

    /// `pieces` steps, each over `length` of this one's.
    Axis coarser(Index length, Index pieces) const;
    /// The same as `pace`, through the result.
    Index result_pace() const { return strides[ResultOperand] == 0 ? pace : std::abs(strides[ResultOperand]); }
};

/// What a scan or a reduction does with each sequence.
struct Fold {
    Accumulator accumulator;
    bool is_scan = false;
    bool is_exclusive = false;
    /// Above 0 for a mean.
    Index divisor = 0;
    /// The carry has a total for each sequence. The pass starts from it, and a scan leaves its own there.
    bool reads_carry = false;
    bool writes_carry = false;
};

struct ArrayPass {
    std::vector<Step> steps;
    std::vector<Operand> operands;
    /// Each point of `kept` has a sequence of its own, which runs through the others, the last fastest.
    std::vector<Axis> kept;
    std::vector<Axis> sequence;
    /// Missing when the formula is only to be stored.
    std::optional<Fold> fold;

    /// All leaves are in buffers, and of the formula's shape.
    static ArrayPass of(const Formula& formula, const Leaf& result, const Axes& sequence = {},
                        const Leaf* carry = nullptr);

    bool is_reduction() const { return fold && !fold->is_scan; }
    Axis unit_axis() const { return {1, std::vector<Index>(operands.size())}; }
    /// Orders the axes whose order is free as memory has them, and merges those that are contiguous.
    void tidy();
    /// Keeps `count` indices of the first axis of the sequence, from `start`.
    ArrayPass part(Index start, Index count) const;
};

Index size_of(std::span<const Axis> axes);

}  // namespace concord::arrays
