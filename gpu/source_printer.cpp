#include "gpu/source_printer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <set>

namespace concord::gpu {
namespace {

using namespace kernel;
using fmt::format;
using std::string;

string type_name(Type type) {
    constexpr std::array names = {"void", "bool", "int", "long", "float", "double"};
    return names.at(static_cast<int>(type));
}

string real_literal(Type type, double number) {
    if (std::isnan(number)) return format("({})NAN", type_name(type));
    if (std::isinf(number)) return format("({}){}INFINITY", type_name(type), number < 0 ? "-" : "");
    return type == Type::Float32 ? format("{:.9e}f", number) : format("{:.17e}", number);
}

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

class Printer {
public:
    explicit Printer(const Kernel& kernel) : kernel_(kernel) {
        for (Value v = 0; v < kernel.size(); ++v) print(v);
    }

    string text() const {
        const bool uses_double = std::any_of(kernel_.code.begin(), kernel_.code.end(),
                                             [](const Instruction& at) { return at.type == Type::Float64; });
        string text = uses_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
        for (const string& table : tables_) text += table;
        text += "__kernel void run(";
        for (std::size_t i = 0; i < kernel_.buffers.size(); ++i) {
            const BufferSlot slot = kernel_.buffers[i];
            text += format("__global {}{}* restrict buffer{}, ", slot.written ? "" : "const ", type_name(slot.type), i);
        }
        return text + "const uint items) {\nconst uint item = get_global_id(0);\nif (item >= items) return;\n" + body_ +
               "}\n";
    }

private:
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
            default: body_ += format("const {} v{} = {};\n", type_name(at.type), v, expression(v));
        }
    }

    string expression(Value v) {
        const Instruction& at = kernel_[v];
        const auto [a, b, c] = at.operands;
        const string type = type_name(at.type);
        if (is_function(at.op)) {
            return format("{}(v{}{})", function_info(at.op).c_name, a, b == none ? "" : format(", v{}", b));
        }
        // Signed overflow is undefined in C, so integers wrap as unsigned.
        const bool is_integer = at.type == Type::Int32 || at.type == Type::Int64;
        switch (at.op) {
            case Op::Constant: return is_real(at.type) ? real_literal(at.type, at.number) : std::to_string(at.index);
            case Op::Block: return format("item / {}", kernel_.block_size);
            case Op::Lane: return format("item % {}", kernel_.block_size);
            case Op::Load: return format("buffer{}[v{}]", at.index, a);
            case Op::Table: return format("{}[v{}]", table(at), a);
            case Op::Carried: return format("carried{}", v);
            case Op::Result: return format("carried{}", a);
            case Op::Negate: return is_integer ? format("-(u{})v{}", type, a) : format("-v{}", a);
            case Op::Fma: return format("fma(v{}, v{}, v{})", a, b, c);
            case Op::Select: return format("v{} ? v{} : v{}", a, b, c);
            case Op::Convert: return format("({})v{}", type, a);
            case Op::Bitcast: return format("as_{}(v{})", type, a);
            default:
                return is_integer ? format("(u{0})v{1} {2} (u{0})v{3}", type, a, infix(at.op), b)
                                  : format("v{} {} v{}", a, infix(at.op), b);
        }
    }

    string table(const Instruction& at) {
        string name = format("table{}_{}", at.index, type_name(at.type));
        string elements;
        for (const double number : kernel_.tables[at.index]) elements += real_literal(at.type, number) + ", ";
        tables_.insert(format("__constant {} {}[] = {{{}}};\n", type_name(at.type), name, elements));
        return name;
    }

    const Kernel& kernel_;
    std::set<string> tables_;
    string body_;
};

}  // namespace

string print_source(const Kernel& kernel) {
    return Printer(kernel).text();
}

}  // namespace concord::gpu
