#include "gpu/source_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>
#include <set>

#include "core/kernel/passes.hpp"

namespace concord::gpu {
namespace {

using namespace kernel;
using fmt::format;
using std::string;

const char* infix(Op op) {
    switch (op) {
        case Op::Add: return "+";
        case Op::Subtract: return "-";
        case Op::Multiply: return "*";
        case Op::Divide: return "/";
        case Op::Less: return "<";
        case Op::LessEqual: return "<=";
        case Op::Equal: return "==";
        case Op::And: return "&";
        case Op::Or: return "|";
        case Op::Xor: return "^";
        case Op::ShiftLeft: return "<<";
        case Op::ShiftRight: return ">>";
        default: assert(false && "not an infix operation"); return "";
    }
}

/// C has no literal for the most negative number.
string integer_literal(std::int64_t number) {
    return number == std::numeric_limits<std::int64_t>::min() ? format("{} - 1", number + 1) : std::to_string(number);
}

constexpr int warp_size = 32;

/// OpenCL 1.2 has no shuffles, and CUDA's reach only through a warp.
bool shuffles_natively(const Kernel& kernel, Dialect dialect) {
    return dialect == Dialect::Cuda && kernel.subgroup() <= warp_size;
}

/// Blocks that only shuffle within a warp can share a work-group.
bool needs_own_group(const Kernel& kernel, Dialect dialect) {
    const auto is_barrier = [](const Instruction& at) { return at.op == Op::Barrier; };
    const bool only_shuffles = kernel.shared.empty() && std::ranges::none_of(kernel.code, is_barrier);
    return works_in_groups(kernel) &&
           !(only_shuffles && shuffles_natively(kernel, dialect) && kernel.block_size <= warp_size);
}

class Printer {
public:
    Printer(const Kernel& kernel, Dialect dialect)
        : kernel_(kernel),
          is_cuda_(dialect == Dialect::Cuda),
          is_grouped_(needs_own_group(kernel, dialect)),
          has_shuffles_(shuffles_natively(kernel, dialect)) {
        for (std::size_t i = 0; i < kernel.shared.size(); ++i) declare_shared(format("shared{}", i), kernel.shared[i]);
        for (Value v = 0; v < kernel.size(); ++v) print(v);
    }

    string text() const {
        const bool uses_double = std::any_of(kernel_.code.begin(), kernel_.code.end(),
                                             [](const Instruction& at) { return at.type == Type::Float64; });
        string text = uses_double && !is_cuda_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
        if (kernel_.is_exact && !is_cuda_) text += "#pragma OPENCL FP_CONTRACT OFF\n";
        for (const string& table : tables_) text += table;
        // Told the size of the group, a compiler keeps to as many registers as let it run. Without the 1, ptxas spills
        // so that more groups fit.
        const string bounds = !is_grouped_
                                  ? ""
                                  : format(fmt::runtime(is_cuda_ ? "__launch_bounds__({}, 1) "
                                                                 : "__attribute__((reqd_work_group_size({}, 1, 1))) "),
                                           kernel_.block_size);
        text +=
            is_cuda_ ? format("extern \"C\" __global__ void {}run(", bounds) : format("__kernel {}void run(", bounds);
        const bool has_buffer_barrier = shares_buffers(kernel_);
        for (std::size_t i = 0; i < kernel_.buffers.size(); ++i) {
            const BufferSlot slot = kernel_.buffers[i];
            const string element = (slot.written ? "" : "const ") + type_name(slot.type);
            // A compiler may keep what a restricted pointer gave it past a barrier.
            const char* promise = slot.written && has_buffer_barrier ? "" : (is_cuda_ ? "__restrict__ " : "restrict ");
            text += format("{}{}* {}buffer{}, ", is_cuda_ ? "" : "__global ", element, promise, i);
        }
        text += format("const unsigned items{}) {{\n", takes_turn(kernel_) ? ", const int turn" : "");
        for (const string& declaration : shared_) text += declaration;
        // A group leaves as a whole, so that no barrier waits in vain.
        const string group = format("{} * {}", is_cuda_ ? "blockIdx.x" : "get_group_id(0)", kernel_.block_size);
        const string item = is_cuda_ ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)";
        text += format("const unsigned item = {};\nif (item >= items) return;\n", is_grouped_ ? group : item);
        if (is_grouped_) text += format("const int lane = {};\n", is_cuda_ ? "threadIdx.x" : "get_local_id(0)");
        return text + body_ + "}\n";
    }

private:
    void declare_shared(const string& name, SharedArray array) {
        shared_.insert(
            format("{} {} {}[{}];\n", is_cuda_ ? "__shared__" : "__local", type_name(array.type), name, array.size));
    }

    string barrier(bool for_buffers = false) const {
        if (is_cuda_) return "__syncthreads();\n";
        return format("barrier(CLK_LOCAL_MEM_FENCE{});\n", for_buffers ? " | CLK_GLOBAL_MEM_FENCE" : "");
    }

    string shuffle_in_warp(Value v) const {
        const Instruction& at = kernel_[v];
        const int width = kernel_.subgroup();
        const string mask = width == warp_size
                                ? "0xFFFFFFFFu"
                                : format("{}u << (threadIdx.x & {})", (1U << width) - 1, warp_size - width);
        const string declared = format("const {} v{} = ", type_name(at.type), v);
        if (at.op == Op::ShuffleLast)
            return declared + format("__shfl_sync({}, v{}, {}, {});\n", mask, at.operands[0], width - 1, width);
        return format("const {} moved{} = __shfl_up_sync({}, v{}, {}, {});\n", type_name(at.type), v, mask,
                      at.operands[0], at.index, width) +
               declared + format("(threadIdx.x & {}) < {} ? v{} : moved{};\n", width - 1, at.index, at.operands[1], v);
    }

    string shuffle_in_shared_memory(Value v) {
        const Instruction& at = kernel_[v];
        const int last = kernel_.subgroup() - 1;
        const string lanes = format("lanes{}", static_cast<int>(at.type));
        declare_shared(lanes, {at.type, kernel_.block_size});
        const string taken = at.op == Op::ShuffleLast ? format("{}[lane | {}]", lanes, last)
                                                      : format("(lane & {3}) < {1} ? v{2} : {0}[lane - {1}]", lanes,
                                                               at.index, at.operands[1], last);
        return format("{0}[lane] = v{1};\n{2}const {3} v{4} = {5};\n{2}", lanes, at.operands[0], barrier(),
                      type_name(at.type), v, taken);
    }

    string type_name(Type type) const {
        constexpr std::array names = {"void", "bool", "int", "long", "float", "double"};
        return is_cuda_ && type == Type::Int64 ? "long long" : names.at(static_cast<int>(type));
    }

    string bitcast(Type to, const string& value) const {
        if (!is_cuda_) return format("as_{}({})", type_name(to), value);
        constexpr std::array names = {
            "", "", "float_as_int", "double_as_longlong", "int_as_float", "longlong_as_double"};
        return format("__{}({})", names.at(static_cast<int>(to)), value);
    }

    string real_literal(Type type, double number) const {
        if (std::isfinite(number)) return type == Type::Float32 ? format("{:.9e}f", number) : format("{:.17e}", number);
        // NVRTC has no names for infinity and NaN.
        if (is_cuda_) {
            const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(number));
            return format("({}){}", type_name(type), bitcast(Type::Float32, std::to_string(bits)));
        }
        return format("({}){}", type_name(type), std::isnan(number) ? "NAN" : (number < 0 ? "-INFINITY" : "INFINITY"));
    }

    string call(std::string_view function, const Instruction& at) const {
        string text = format("{}{}(", function, is_cuda_ && at.type == Type::Float32 ? "f" : "");
        for (const Value operand : at.operands) {
            if (operand != none) text += format("{}v{}", text.back() == '(' ? "" : ", ", operand);
        }
        return text + ")";
    }

    void print(Value v) {
        const Instruction& at = kernel_[v];
        const auto [a, b, c] = at.operands;
        if (opens_region(at.op)) {
            for (Value carried = v + 1; kernel_[carried].op == Op::Carried; ++carried) {
                body_ += format("{} carried{} = v{};\n", type_name(kernel_[carried].type), carried,
                                kernel_[carried].operands[0]);
            }
        }
        switch (at.op) {
            case Op::Loop:
                body_ += format("for ({0} v{1} = 0; v{1} < v{2}; ++v{1}) {{\n", type_name(at.type), v, a);
                break;
            case Op::If: body_ += format("if (v{}) {{\n", a); break;
            case Op::End: body_ += "}\n"; break;
            case Op::Update: body_ += format("carried{} = v{};\n", a, b); break;
            case Op::Store: body_ += format("buffer{}[v{}] = v{};\n", at.index, a, b); break;
            case Op::StoreShared: body_ += format("shared{}[v{}] = v{};\n", at.index, a, b); break;
            case Op::Prefetch: break;
            case Op::Barrier: body_ += barrier(at.index == 1); break;
            case Op::ShuffleUp:
            case Op::ShuffleLast: body_ += has_shuffles_ ? shuffle_in_warp(v) : shuffle_in_shared_memory(v); break;
            default: body_ += format("const {} v{} = {};\n", type_name(at.type), v, expression(v));
        }
    }

    string expression(Value v) {
        const Instruction& at = kernel_[v];
        const auto [a, b, c] = at.operands;
        const string type = type_name(at.type);
        if (is_function(at.op)) return call(function_info(at.op).c_name, at);
        // NVRTC never fuses these.
        if (kernel_.is_exact && is_cuda_ && at.op == Op::Multiply && is_real(at.type))
            return format("__{}mul_rn(v{}, v{})", at.type == Type::Float32 ? 'f' : 'd', a, b);
        // Signed overflow is undefined in C, so integers wrap as unsigned.
        const bool is_integer = at.type == Type::Int32 || at.type == Type::Int64;
        switch (at.op) {
            case Op::Constant: return is_real(at.type) ? real_literal(at.type, at.number) : integer_literal(at.index);
            case Op::Block: return format("item / {}", kernel_.block_size);
            case Op::Lane: return is_grouped_ ? "lane" : format("item % {}", kernel_.block_size);
            case Op::Turn: return "turn";
            case Op::LoadShared: return format("shared{}[v{}]", at.index, a);
            case Op::Load: return format("buffer{}[v{}]", at.index, a);
            case Op::AtomicAdd:
                return format("{}(buffer{} + v{}, v{})", is_cuda_ ? "atomicAdd" : "atomic_add", at.index, a, b);
            case Op::Table: return format("{}[v{}]", table(at), a);
            case Op::Carried: return format("carried{}", v);
            case Op::Result: return format("carried{}", a);
            case Op::Negate: return is_integer ? format("-(unsigned {})v{}", type, a) : format("-v{}", a);
            case Op::BitCount: return format("{}(v{})", is_cuda_ ? "__popc" : "popcount", a);
            case Op::Fma: return call("fma", at);
            case Op::Select: return format("v{} ? v{} : v{}", a, b, c);
            case Op::Convert: return format("({})v{}", type, a);
            case Op::Bitcast: return bitcast(at.type, format("v{}", a));
            default:
                return is_integer ? format("(unsigned {0})v{1} {2} (unsigned {0})v{3}", type, a, infix(at.op), b)
                                  : format("v{} {} v{}", a, infix(at.op), b);
        }
    }

    string table(const Instruction& at) {
        string name = format("table{}_{}", at.index, type_name(at.type));
        string elements;
        for (const double number : kernel_.tables[at.index]) elements += real_literal(at.type, number) + ", ";
        tables_.insert(format("{} {} {}[] = {{{}}};\n", is_cuda_ ? "__device__ const" : "__constant",
                              type_name(at.type), name, elements));
        return name;
    }

    const Kernel& kernel_;
    bool is_cuda_;
    bool is_grouped_;
    bool has_shuffles_;
    std::set<string> tables_;
    std::set<string> shared_;
    string body_;
};

}  // namespace

Source print_source(const Kernel& kernel, Dialect dialect) {
    const Kernel optimized = optimize(kernel, Expansion::MissingFunctions);
    return {Printer(optimized, dialect).text(),  optimized.buffers,     optimized.block_size,
            needs_own_group(optimized, dialect), takes_turn(optimized), works_in_groups(optimized)};
}

}  // namespace concord::gpu
