// Loop-invariant code motion. Each open region collects its instructions; one that needs nothing of the innermost
// joins an outer region's list instead, and so lands before the loop. Loads and stores stay where they are.
#include <algorithm>

#include "core/kernel/builder.hpp"
#include "core/kernel/passes.hpp"

namespace concord::kernel {
namespace {

class Scheduler {
public:
    explicit Scheduler(const Kernel& kernel) : kernel_(kernel), level_(kernel.code.size()) {
        for (Value v = 0; v < kernel.size(); ++v) place(v);
    }

    const std::vector<Value>& order() const { return open_.front().instructions; }

private:
    struct Region {
        bool is_loop = false;
        std::vector<Value> instructions;
        int needs = 0;  // the deepest outer level whose values it reads
    };

    int depth() const { return static_cast<int>(open_.size()) - 1; }

    /// The level for something that needs values of level `needs`. Leaving an If alone would gain nothing.
    int destination(int needs) const {
        for (int level = needs + 1; level <= depth(); ++level) {
            if (open_[level].is_loop) return level - 1;
        }
        return depth();
    }

    void note_use(int used_level, int user_level) {
        for (int level = used_level + 1; level <= user_level; ++level) {
            open_[level].needs = std::max(open_[level].needs, used_level);
        }
    }

    void append(Value v, int level) {
        level_[v] = level;
        open_[level].instructions.push_back(v);
        for (const Value operand : kernel_[v].operands) {
            if (operand != none) note_use(level_[operand], level);
        }
    }

    void close_region() {
        const Region closed = std::move(open_.back());
        open_.pop_back();
        const int level = destination(closed.needs);
        for (const Value v : closed.instructions) {
            level_[v] = level;
            open_[level].instructions.push_back(v);
        }
    }

    void place(Value v) {
        const Instruction& at = kernel_[v];
        if (opens_region(at.op)) open_.push_back({.is_loop = at.op == Op::Loop});
        if (is_ordered(at.op)) {
            for (int level = 1; level <= depth(); ++level) note_use(level - 1, level);
        }
        int needs = 0;
        for (const Value operand : at.operands) {
            if (operand != none) needs = std::max(needs, level_[operand]);
        }
        if (at.op == Op::Result) {
            append(v, needs);
        } else if (at.op == Op::Constant) {
            append(v, 0);
        } else {
            append(v, is_pure(at.op) ? destination(needs) : depth());
        }
        if (at.op == Op::End) close_region();
    }

    const Kernel& kernel_;
    std::vector<int> level_;
    std::vector<Region> open_{1};
};

}  // namespace

Kernel hoist(const Kernel& kernel) {
    const Scheduler scheduler(kernel);
    Builder builder(kernel);
    Terms terms(kernel.code.size());
    for (const Value v : scheduler.order()) terms[v] = builder.copy(kernel[v], terms);
    return builder.kernel();
}

}  // namespace concord::kernel
