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

class Printer {
public:
    Printer(const Kernel& kernel, Dialect dialect)
        : kernel_(kernel), is_cuda_(dialect == Dialect::Cuda), is_grouped_(works_in_groups(kernel)) {
        for (std::size_t i = 0; i < kernel.shared.size(); ++i) declare_shared(format("shared{}", i), kernel.shared[i]);
        for (Value v = 0; v < kernel.size(); ++v) print(v);
    }

    string text() const {
        const bool uses_double = std::any_of(kernel_.code.begin(), kernel_.code.end(),
                                             [](const Instruction& at) { return at.type == Type::Float64; });
        string text = uses_double && !is_cuda_ ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
        if (kernel_.is_exact && !is_cuda_) text += "#pragma OPENCL FP_CONTRACT OFF\n";
        for (const string& table : tables_) text += table;
        text += is_cuda_ ? "extern \"C\" __global__ void run(" : "__kernel void run(";
        for (std::size_t i = 0; i < kernel_.buffers.size(); ++i) {
            const BufferSlot slot = kernel_.buffers[i];
            const string element = (slot.written ? "" : "const ") + type_name(slot.type);
            text += is_cuda_ ? format("{}* __restrict__ buffer{}, ", element, i)
                             : format("__global {}* restrict buffer{}, ", element, i);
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

    string barrier() const { return is_cuda_ ? "__syncthreads();\n" : "barrier(CLK_LOCAL_MEM_FENCE);\n"; }

    /// Through shared memory, since OpenCL 1.2 has no shuffles.
    string exchange(Value v) {
        const Instruction& at = kernel_[v];
        const string lanes = format("lanes{}", static_cast<int>(at.type));
        declare_shared(lanes, {at.type, kernel_.block_size});
        const string taken = at.op == Op::Last
                                 ? format("{}[{}]", lanes, kernel_.block_size - 1)
                                 : format("lane < {1} ? v{2} : {0}[lane - {1}]", lanes, at.index, at.operands[1]);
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
            case Op::Barrier: body_ += barrier(); break;
            case Op::Earlier:
            case Op::Last: body_ += exchange(v); break;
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
    std::set<string> tables_;
    std::set<string> shared_;
    string body_;
};

}  // namespace

Source print_source(const Kernel& kernel, Dialect dialect) {
    const Kernel optimized = optimize(kernel, Expansion::MissingFunctions);
    return {Printer(optimized, dialect).text(), optimized.buffers, optimized.block_size, works_in_groups(optimized),
            takes_turn(optimized)};
}

}  // namespace concord::gpu
