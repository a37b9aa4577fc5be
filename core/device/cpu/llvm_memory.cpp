#include "core/device/cpu/llvm_memory.hpp"

#include <fmt/core.h>

namespace concord::device {
namespace {

using fmt::format;
using kernel::Type;
using std::string;

string moved(LlvmText& text, const MemoryAccess& access, const string& address, const string& steps,
             bool wide = false) {
    return text.emit(format("getelementptr {}, ptr {}, {} {}", scalar_type(access.type), address,
                            text.type_name(access.position_type, wide), steps));
}

/// Stores the value, or loads if there is none.
string transfer(LlvmText& text, Type type, bool wide, const string& address, const string& value) {
    const string place = format("ptr {}, align {}", address, bytes_of(type));
    if (value.empty()) return text.emit(format("load {}, {}", text.type_name(type, wide), place));
    text.body += format("store {} {}, {}\n", text.type_name(type, wide), value, place);
    return {};
}

string transfer_by_lanes(LlvmText& text, const MemoryAccess& access, string address) {
    const string vector_type = text.type_name(access.type, true);
    string vector = "poison";
    for (int lane = 0; lane < text.lanes(); ++lane) {
        if (lane > 0) address = moved(text, access, address, access.ramp->step);
        if (access.value.empty()) {
            const string loaded = transfer(text, access.type, false, address, "");
            vector = text.emit(format("insertelement {} {}, {} {}, i32 {}", vector_type, vector,
                                      scalar_type(access.type), loaded, lane));
        } else {
            transfer(text, access.type, false, address,
                     text.emit(format("extractelement {} {}, i32 {}", vector_type, access.value, lane)));
        }
    }
    return vector;
}

string masked_transfer(LlvmText& text, const MemoryAccess& access, bool scattered, const string& address) {
    const string data = text.type_name(access.type, true);
    const string alignment = std::to_string(bytes_of(access.type));
    const string pointer = scattered ? format("<{} x ptr>", text.lanes()) : "ptr";
    const string types =
        format("{}.{}p0", text.suffix(access.type, true), scattered ? format("v{}", text.lanes()) : "");
    const string active = access.mask.empty() ? text.vector_literal(Type::Bool, [](int) { return "1"; }) : access.mask;
    if (access.value.empty()) {
        return text.call(
            data, format("llvm.masked.{}.{}", scattered ? "gather" : "load", types),
            {{pointer, address}, {"i32", alignment}, {text.mask_type(), active}, {data, "zeroinitializer"}});
    }
    return text.call("void", format("llvm.masked.{}.{}", scattered ? "scatter" : "store", types),
                     {{data, access.value}, {pointer, address}, {"i32", alignment}, {text.mask_type(), active}});
}

string transfer_run(LlvmText& text, const MemoryAccess& access, const string& lowest) {
    return access.mask.empty() ? transfer(text, access.type, true, lowest, access.value)
                               : masked_transfer(text, access, false, lowest);
}

/// Nothing stays nothing.
string reversed(LlvmText& text, Type type, const string& vector) {
    return vector.empty() ? ""
                          : text.shuffle(type, vector, "poison", [&](int lane) { return text.lanes() - 1 - lane; });
}

}  // namespace

string print_access(LlvmText& text, MemoryAccess access) {
    if (!access.wide)
        return transfer(text, access.type, false, moved(text, access, access.memory, access.position), access.value);
    const bool is_run = access.ramp && (access.ramp->step == "1" || access.ramp->step == "-1");
    if (!access.ramp || (!is_run && !access.mask.empty()))
        return masked_transfer(text, access, true, moved(text, access, access.memory, access.position, true));

    const string first = moved(text, access, access.memory, access.ramp->first);
    if (!is_run) return transfer_by_lanes(text, access, first);
    if (access.ramp->step == "1") return transfer_run(text, access, first);
    access.value = reversed(text, access.type, access.value);
    access.mask = reversed(text, Type::Bool, access.mask);
    return reversed(text, access.type,
                    transfer_run(text, access, moved(text, access, first, std::to_string(1 - text.lanes()))));
}

}  // namespace concord::device
