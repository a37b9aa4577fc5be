#include "core/kernel/builder.hpp"
#include "core/kernel/passes.hpp"

namespace concord::kernel {

Kernel remove_dead_code(const Kernel& kernel) {
    const std::vector<Value> regions = enclosing_regions(kernel);
    std::vector<Value> partner(kernel.code.size(), none);  // a Carried needs its Update, and a region its End
    std::vector<Value> pending;
    for (Value v = 0; v < kernel.size(); ++v) {
        if (has_effect(kernel[v].op)) pending.push_back(v);
        if (kernel[v].op == Op::Update) partner[kernel[v].operands[0]] = v;
        if (kernel[v].op == Op::End) partner[regions[v]] = v;
    }

    std::vector<bool> live(kernel.code.size());
    while (!pending.empty()) {
        const Value v = pending.back();
        pending.pop_back();
        if (v == none || live[v]) continue;
        live[v] = true;
        pending.insert(pending.end(), kernel[v].operands.begin(), kernel[v].operands.end());
        pending.insert(pending.end(), {regions[v], partner[v]});
    }

    Builder builder(kernel);
    Terms terms(kernel.code.size());
    for (Value v = 0; v < kernel.size(); ++v) {
        if (live[v]) terms[v] = builder.copy(kernel[v], terms);
    }
    return builder.kernel();
}

}  // namespace concord::kernel
