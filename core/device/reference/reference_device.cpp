#include "core/device/reference/reference_device.hpp"

#include <atomic>
#include <bit>
#include <cmath>

#include "core/device/reference/jitter.hpp"
#include "core/kernel/host_arithmetic.hpp"
#include "core/kernel/passes.hpp"

namespace concord::device {
namespace {

using namespace kernel;

/// Conditions and integers use one field and reals the other, each rounded or wrapped to the value's type.
struct Scalar {
    double real = 0;
    std::int64_t integer = 0;
};

Scalar narrowed(Type type, Scalar value) {
    if (type == Type::Float32) value.real = static_cast<float>(value.real);
    if (type == Type::Int32) value.integer = static_cast<std::int32_t>(value.integer);
    return value;
}

Scalar condition(bool holds) {
    return {0, holds ? 1 : 0};
}

Scalar load(Type type, const std::byte* memory, std::int64_t position) {
    switch (type) {
        case Type::Float32: return {reinterpret_cast<const float*>(memory)[position]};
        case Type::Float64: return {reinterpret_cast<const double*>(memory)[position]};
        case Type::Int32: return {0, reinterpret_cast<const std::int32_t*>(memory)[position]};
        default: return {0, reinterpret_cast<const std::int64_t*>(memory)[position]};
    }
}

void store(Type type, std::byte* memory, std::int64_t position, Scalar value) {
    switch (type) {
        case Type::Float32: reinterpret_cast<float*>(memory)[position] = static_cast<float>(value.real); break;
        case Type::Float64: reinterpret_cast<double*>(memory)[position] = value.real; break;
        case Type::Int32:
            reinterpret_cast<std::int32_t*>(memory)[position] = static_cast<std::int32_t>(value.integer);
            break;
        default: reinterpret_cast<std::int64_t*>(memory)[position] = value.integer;
    }
}

Scalar on_reals(const Instruction& at, double a, double b, double c) {
    switch (at.op) {
        case Op::Add: return {a + b};
        case Op::Subtract: return {a - b};
        case Op::Multiply: return {a * b};
        case Op::Divide: return {a / b};
        case Op::Negate: return {-a};
        case Op::Fma: return {std::fma(a, b, c)};
        case Op::Less: return condition(a < b);
        case Op::LessEqual: return condition(a <= b);
        case Op::Equal: return condition(a == b);
        case Op::Convert: return is_real(at.type) ? Scalar{a} : Scalar{0, static_cast<std::int64_t>(a)};
        case Op::Bitcast:
            return {0, at.type == Type::Int64 ? std::bit_cast<std::int64_t>(a)
                                              : std::bit_cast<std::int32_t>(static_cast<float>(a))};
        default: return {library_function(at.op, a, b)};
    }
}

Scalar on_integers(const Instruction& at, std::int64_t a, std::int64_t b) {
    const auto wrapping = [](std::uint64_t bits) { return Scalar{0, static_cast<std::int64_t>(bits)}; };
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    switch (at.op) {
        case Op::Add: return wrapping(x + y);
        case Op::Subtract: return wrapping(x - y);
        case Op::Multiply: return wrapping(x * y);
        case Op::Divide: return wrapping(x / y);
        case Op::Negate: return wrapping(0 - x);
        case Op::And: return wrapping(x & y);
        case Op::Or: return wrapping(x | y);
        case Op::Xor: return wrapping(x ^ y);
        case Op::ShiftLeft: return wrapping(x << y);
        case Op::ShiftRight: return wrapping((at.type == Type::Int32 ? x & 0xFFFFFFFFU : x) >> y);
        case Op::BitCount: return {0, std::popcount(static_cast<std::uint32_t>(a))};
        case Op::Less: return condition(a < b);
        case Op::LessEqual: return condition(a <= b);
        case Op::Equal: return condition(a == b);
        case Op::Convert: return {static_cast<double>(a), a};
        case Op::Bitcast:
            return {at.type == Type::Float64 ? std::bit_cast<double>(a)
                                             : std::bit_cast<float>(static_cast<std::int32_t>(a))};
        default: assert(false && "not an operation on integers"); return {};
    }
}

class InterpretedProgram : public Program {
public:
    InterpretedProgram(Kernel kernel, std::optional<Jitter> jitter, Workers& workers)
        : kernel_(std::move(kernel)), partner_(enclosing_regions(kernel_)), jitter_(jitter), workers_(workers) {
        for (Value v = 0; v < kernel_.size(); ++v) {
            if (kernel_[v].op == Op::End) partner_[partner_[v]] = v;
        }
    }

    void enqueue(Grid grid, std::span<Buffer* const> buffers) override {
        std::vector<std::span<std::byte>> memory(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i) memory[i] = buffers[i]->on_host(kernel_.buffers[i].written);
        const bool is_group = works_in_groups(kernel_);
        workers_.for_ranges(grid.blocks, 1, [&](std::size_t begin, std::size_t end) {
            std::vector<std::vector<Scalar>> shared;
            shared.reserve(kernel_.shared.size());
            for (const SharedArray& array : kernel_.shared) shared.emplace_back(array.size);
            const std::vector<Scalar> blank(kernel_.code.size());
            std::vector<State> lanes(is_group ? kernel_.block_size : 1, {memory, shared, blank, blank, grid.turn});
            for (std::size_t block = begin; block < end; ++block) {
                for (State& state : lanes) state.block = static_cast<std::int64_t>(block);
                is_group ? run_together(lanes) : run_apart(lanes[0]);
            }
        });
    }

private:
    struct State {
        std::span<const std::span<std::byte>> memory;
        std::span<std::vector<Scalar>> shared;
        std::vector<Scalar> values;
        std::vector<Scalar> carried;  // what each Carried will be in the next turn
        int turn = 0;
        std::int64_t block = 0;
        std::int64_t lane = 0;
    };

    void run_apart(State& state) const {
        for (state.lane = 0; state.lane < kernel_.block_size; ++state.lane) {
            for (Value v = 0; v < kernel_.size();) v = step(v, state);
        }
    }

    /// Each lane in turn runs up to the next instruction that needs them all.
    void run_together(std::vector<State>& lanes) const {
        for (Value from = 0; from < kernel_.size();) {
            Value meeting = none;
            for (int lane = 0; lane < kernel_.block_size; ++lane) {
                lanes[lane].lane = lane;
                Value v = from;
                while (v < kernel_.size() && !joins_lanes(kernel_[v].op)) v = step(v, lanes[lane]);
                assert(meeting == none || meeting == v);
                meeting = v;
            }
            if (meeting < kernel_.size() && kernel_[meeting].op != Op::Barrier) exchange(meeting, lanes);
            from = meeting + 1;
        }
    }

    void exchange(Value v, std::vector<State>& lanes) const {
        const Instruction& at = kernel_[v];
        for (State& state : lanes) {
            const std::int64_t first = state.lane - state.lane % kernel_.subgroup();
            const std::int64_t from = at.op == Op::ShuffleLast ? first + kernel_.subgroup() - 1 : state.lane - at.index;
            state.values[v] = from < first ? state.values[at.operands[1]] : lanes[from].values[at.operands[0]];
        }
    }

    /// Runs one instruction and returns the next.
    Value step(Value v, State& state) const {
        const Instruction& at = kernel_[v];
        const auto operand = [&](int i) { return at.operands[i] == none ? Scalar{} : state.values[at.operands[i]]; };
        const auto memory = [&] {
            assert(operand(0).integer >= 0 &&
                   operand(0).integer * bytes_of(kernel_.buffers[at.index].type) < std::ssize(state.memory[at.index]));
            return state.memory[at.index].data();
        };
        Scalar value;
        switch (at.op) {
            case Op::Loop:
            case Op::If:
                for (Value c = v + 1; kernel_[c].op == Op::Carried; ++c)
                    state.carried[c] = state.values[kernel_[c].operands[0]];
                state.values[v] = {};
                return (operand(0).integer > 0 ? v : partner_[v]) + 1;
            case Op::End: {
                const Value opener = partner_[v];
                return (++state.values[opener].integer < state.values[kernel_[opener].operands[0]].integer ? opener
                                                                                                           : v) +
                       1;
            }
            case Op::Carried: value = state.carried[v]; break;
            case Op::Update: state.carried[at.operands[0]] = operand(1); break;
            case Op::Result: value = state.carried[at.operands[0]]; break;
            case Op::Constant: value = {at.number, at.index}; break;
            case Op::Block: value.integer = state.block; break;
            case Op::Lane: value.integer = state.lane; break;
            case Op::Turn: value.integer = state.turn; break;
            case Op::Load: value = load(at.type, memory(), operand(0).integer); break;
            case Op::Store: store(kernel_.buffers[at.index].type, memory(), operand(0).integer, operand(1)); break;
            case Op::AtomicAdd:
                value.integer = std::atomic_ref(reinterpret_cast<std::int32_t*>(memory())[operand(0).integer])
                                    .fetch_add(static_cast<std::int32_t>(operand(1).integer));
                break;
            case Op::Prefetch: break;
            case Op::LoadShared: value = state.shared[at.index].at(operand(0).integer); break;
            case Op::StoreShared: state.shared[at.index].at(operand(0).integer) = operand(1); break;
            case Op::Table: value.real = kernel_.tables[at.index].at(operand(0).integer); break;
            case Op::Select: value = operand(operand(0).integer != 0 ? 1 : 2); break;
            default:
                value = is_real(kernel_[at.operands[0]].type)
                            ? on_reals(at, operand(0).real, operand(1).real, operand(2).real)
                            : on_integers(at, operand(0).integer, operand(1).integer);
                if (jitter_) value.real = jitter_->apply(at, v, value.real);
        }
        state.values[v] = narrowed(at.type, value);
        return v + 1;
    }

    Kernel kernel_;
    std::vector<Value> partner_;  // a region's opening and its End name each other
    std::optional<Jitter> jitter_;
    Workers& workers_;
};

class Interpreter : public Device {
public:
    Interpreter(int threads, DeviceInfo info, bool optimizes, std::optional<Jitter> jitter = {})
        : Device(threads), info_(std::move(info)), optimizes_(optimizes), jitter_(jitter) {}

    DeviceInfo info() const override { return info_; }
    std::unique_ptr<Device> open_twin(int threads) const override {
        return std::make_unique<Interpreter>(threads, info_, optimizes_, jitter_);
    }
    std::shared_ptr<Program> compile(const Kernel& kernel) override {
        return std::make_shared<InterpretedProgram>(
            optimizes_ ? optimize(kernel, Expansion::MissingFunctions) : remove_dead_code(differentiate(kernel)),
            jitter_, workers());
    }

private:
    DeviceInfo info_;
    bool optimizes_;
    std::optional<Jitter> jitter_;
};

}  // namespace

DeviceInfo reference_info() {
    return {"reference", "Reference interpreter (slow)", "Concord " CONCORD_VERSION};
}

std::unique_ptr<Device> open_reference(int threads) {
    return std::make_unique<Interpreter>(threads, reference_info(), false);
}

DeviceInfo interpreted_cpu_info() {
    return {
        .id = "cpu",
        .name = "CPU (interpreted: this slim build has no LLVM)",
        .driver = "Concord " CONCORD_VERSION,
        .notice =
            "this slim build has no LLVM, so the cpu device is an interpreter, and slow; use a GPU, or the full build"};
}

std::unique_ptr<Device> open_interpreted_cpu(int threads) {
    return std::make_unique<Interpreter>(threads, interpreted_cpu_info(), true);
}

std::unique_ptr<Device> open_jittered(std::uint64_t seed) {
    return std::make_unique<Interpreter>(1, reference_info(), true, Jitter(seed));
}

}  // namespace concord::device
