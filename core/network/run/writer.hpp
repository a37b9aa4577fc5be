// Writes one launch of a step. Sizes and constants are read from buffers, so that one kernel serves any of them.
#pragma once

#include "core/kernel/builder.hpp"
#include "core/network/run/store.hpp"

namespace concord::network {

using kernel::Term;
using kernel::Terms;

/// A count, and then the turn, the element and the write of each NaN, for as many as fit.
constexpr int fault_limit = 4096;
constexpr int fault_size = 3;

struct Stage {
    device::Launch launch;
    /// Its place in the schedule.
    int operation = 0;
    /// Formulas of the time alone, which the host works out in double precision for each turn.
    Exprs timed;
    Buffer* timed_values = nullptr;
    /// Null if it looks for no NaN.
    Buffer* faults = nullptr;
    /// Where there is one, the stage lays out this variable for others, and runs only when that has changed.
    int lays_out = -1;
};

class Writer {
public:
    enum class Rounding { AsWritten, MayFuse };
    /// `formulas` are all that it will work out.
    Writer(Store& store, int operation, int lanes, const Exprs& formulas = {}, Rounding rounding = Rounding::AsWritten);

    Store& store() const { return store_; }
    const Operation& operation() const { return store_.model().schedule[stage_.operation]; }
    kernel::Builder& builder() { return builder_; }
    int lanes() const { return builder_.kernel().block_size; }

    /// The buffer's place in the kernel.
    int use(Buffer& buffer);
    Term load(Buffer& buffer, kernel::Operand position) { return builder_.load(use(buffer), position); }
    void put(Buffer& buffer, kernel::Operand position, Term value) { builder_.store(use(buffer), position, value); }
    Term number(int value);
    Term real(double value);
    Term step() const { return step_; }
    Term tick() const { return tick_; }
    /// The nodes that are the same for every element, and what random numbers need. They are loaded at the start.
    const std::unordered_map<int, Term>& uniforms() const { return uniforms_; }
    /// The two words of the seed and the two of a node's stream.
    const std::array<Term, 4>& keys(int node) const { return keys_.at(node); }

    void when(Term condition, const std::function<void()>& body);
    void repeat(Term count, const std::function<void(Term)>& body);
    /// From `first` by `stride`, up to `end`.
    void stride(Term first, Term stride, Term end, const std::function<void(Term)>& body);
    /// The first position from `begin` whose entry is not below `key`, among at most `longest` in rising order.
    Term search(Buffer& sorted, Term begin, Term end, Term key, std::size_t longest);
    /// `which` is the write, and is negative where there is no fault.
    void note_fault(Term which, Term element);

    Stage finish(std::size_t blocks);

private:
    void load_uniforms(const Exprs& formulas);

    Store& store_;
    kernel::Builder builder_;
    Stage stage_;
    std::vector<int> numbers_;
    std::vector<double> reals_;
    Buffer& number_buffer_;
    Buffer& real_buffer_;
    Term step_;
    Term tick_;
    std::unordered_map<int, Term> uniforms_;
    std::map<int, std::array<Term, 4>> keys_;
};

}  // namespace concord::network
