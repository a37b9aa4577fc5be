#include "core/kernel/builder.hpp"
#include "core/kernel/passes.hpp"

namespace concord::kernel {

Kernel join_launches(const Kernel& kernel) {
    Builder builder(kernel);
    const int table = builder.buffer(Type::Int32);
    const Term row = builder.block() * (table + 1);
    const Term own_block = builder.load(table, row);
    Terms starts(table);
    for (int buffer = 0; buffer < table; ++buffer) starts[buffer] = builder.load(table, row + (1 + buffer));

    // The last is for the position that is being moved.
    Terms terms(kernel.code.size() + 1);
    for (Value v = 0; v < kernel.size(); ++v) {
        Instruction instruction = kernel[v];
        if (instruction.op >= Op::Load && instruction.op <= Op::Prefetch) {
            const Term position = terms[instruction.operands[0]];
            const Term start = starts[instruction.index];
            terms.back() = (position.type() == Type::Int32 ? start : convert(position.type(), start)) + position;
            instruction.operands[0] = kernel.size();
        }
        terms[v] = instruction.op == Op::Block ? own_block : builder.copy(instruction, terms);
    }
    return builder.kernel();
}

}  // namespace concord::kernel
