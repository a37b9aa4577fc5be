#include "core/kernel/ir.hpp"

#include <algorithm>

namespace concord::kernel {

bool works_in_groups(const Kernel& kernel) {
    return !kernel.shared.empty() || std::any_of(kernel.code.begin(), kernel.code.end(),
                                                 [](const Instruction& at) { return joins_lanes(at.op); });
}

bool shares_buffers(const Kernel& kernel) {
    return std::ranges::any_of(kernel.code,
                               [](const Instruction& at) { return at.op == Op::Barrier && at.index == 1; });
}

bool takes_turn(const Kernel& kernel) {
    return std::any_of(kernel.code.begin(), kernel.code.end(), [](const Instruction& at) { return at.op == Op::Turn; });
}

std::vector<Value> enclosing_regions(const Kernel& kernel) {
    std::vector<Value> regions(kernel.code.size());
    Value open = none;
    for (Value v = 0; v < kernel.size(); ++v) {
        regions[v] = open;
        if (opens_region(kernel[v].op)) open = v;
        if (kernel[v].op == Op::End) open = regions[open];
    }
    return regions;
}

std::vector<bool> varying_values(const Kernel& kernel) {
    const std::vector<Value> regions = enclosing_regions(kernel);
    std::vector<bool> varying(kernel.code.size());
    for (bool changed = kernel.block_size > 1; changed;) {
        changed = false;
        for (Value v = 0; v < kernel.size(); ++v) {
            const Instruction& at = kernel[v];
            // Lanes turn together, so a counter is the same in all.
            if (opens_region(at.op) || (at.op == Op::ShuffleLast && kernel.subgroup() == kernel.block_size)) continue;
            bool varies = at.op == Op::Lane || at.op == Op::AtomicAdd || at.op == Op::ShuffleUp ||
                          std::any_of(at.operands.begin(), at.operands.end(),
                                      [&](Value operand) { return operand != none && varying[operand]; });
            if (at.op == Op::Carried) varies = varies || varying[kernel[regions[v]].operands[0]];
            const Value target = at.op == Op::Update ? at.operands[0] : v;
            if (varies && !varying[target]) {
                varying[target] = true;
                changed = true;
            }
        }
    }
    return varying;
}

}  // namespace concord::kernel
