#include "core/arrays/expression/functions.hpp"

#include <fmt/core.h>

#include <map>

#include "core/arrays/expression/number.hpp"
#include "core/base/text.hpp"
#include "core/language/functions.hpp"

namespace concord::arrays {
namespace {

using language::Expression;
using Kind = Expression::Kind;

enum class Family { Transpose, Scan, Reduction, Mean };

struct Function {
    Family family;
    Combine combine = Combine::Sum;
};

Function function_of(const Expression& call) {
    if (language::find_builtin(call.name, language::InArrays) == nullptr)
        throw InputError(call.place, unknown_name("function", call.name, language::function_names(language::InArrays)));
    if (call.name == "transpose" || call.name == "mean")
        return {call.name == "mean" ? Family::Mean : Family::Transpose};
    Function function{call.name.starts_with("cum") ? Family::Scan : Family::Reduction};
    for (const auto& [ending, combine] :
         {std::pair{"prod", Combine::Product}, {"max", Combine::Greatest}, {"min", Combine::Least}}) {
        if (call.name.ends_with(ending)) function.combine = combine;
    }
    return function;
}

/// By name, whether they were given by name or by position. Those that were left out, or are None, are null.
using Arguments = std::map<std::string, const Expression*>;

Arguments arguments_of(const Expression& call, const std::vector<std::string>& names) {
    Arguments arguments;
    bool has_named = false;
    for (const Expression& given : call.operands) {
        const bool is_named = given.kind == Kind::Keyword;
        if (is_named && std::count(names.begin(), names.end(), given.name) == 0)
            throw InputError(given.place, unknown_name("argument", given.name, names));
        if (!is_named && (has_named || arguments.size() == names.size())) {
            throw InputError(given.place, fmt::format("{} takes ({}), with named arguments last; several axes go in "
                                                      "brackets, as in axes=(0, 1)",
                                                      call.name, join(names, ", ")));
        }
        has_named = is_named;
        const Expression& value = is_named ? given.operands[0] : given;
        if (!arguments.emplace(is_named ? given.name : names[arguments.size()], is_none(value) ? nullptr : &value)
                 .second)
            throw InputError(given.place, fmt::format("'{}' is given twice", given.name));
    }
    if (arguments["a"] == nullptr)
        throw InputError(call.place, fmt::format("{0} needs an array, as in {0}(a)", call.name));
    return arguments;
}

Axes axes_of(const Expression* given, const Formula& array) {
    const int rank = array.rank();
    if (given == nullptr) return all_axes(rank);
    Axes axes;
    for (const Expression& item : is_list(*given) ? given->operands : std::span(given, 1)) {
        const Index number = whole_number_of(item, "an axis");
        if (number < -rank || number >= rank) {
            throw InputError(item.place, fmt::format("axis {} is out of range for an array of shape {}{}", number,
                                                     describe(array.shape()),
                                                     rank == 0 ? "" : fmt::format("; give {} to {}", -rank, rank - 1)));
        }
        const auto axis = static_cast<int>(number < 0 ? number + rank : number);
        if (std::count(axes.begin(), axes.end(), axis) > 0)
            throw InputError(item.place, fmt::format("axis {} is repeated; name each axis once", axis));
        axes.push_back(axis);
    }
    return axes;
}

Formula transposed(const Formula& array, const Expression* given) {
    if (given == nullptr) return array.rearranged(reversed_axes(array.rank()));
    const Axes axes = axes_of(given, array);
    if (std::ssize(axes) != array.rank()) {
        throw InputError(given->place, fmt::format("transpose needs all {} axes of shape {}, in their new order",
                                                   array.rank(), describe(array.shape())));
    }
    return array.rearranged(axes);
}

std::vector<Axes> runs_of(const Expression& call, const Axes& axes, const Expression* mode) {
    constexpr std::string_view meanings =
        "add mode=\"flattened\" to merge the axes, in the order listed, and scan once; or mode=\"sequential\" to scan "
        "along each in turn, as for a summed-area table";
    if (mode == nullptr && axes.size() > 1)
        throw InputError(call.place, fmt::format("{} over several axes has two meanings: {}", call.name, meanings));
    if (mode == nullptr) return {axes};
    // A shell easily eats the quotes, and the bare words mean nothing else here.
    const bool is_word = mode->kind == Kind::Text || mode->kind == Kind::Name;
    if (!is_word || (mode->name != "flattened" && mode->name != "sequential"))
        throw InputError(mode->place, fmt::format("unknown mode '{}'; {}", excerpt(mode->name), meanings));
    if (mode->name == "flattened" || axes.empty()) return {axes};
    std::vector<Axes> runs;
    for (const int axis : axes) runs.push_back({axis});
    return runs;
}

bool is_true(const Expression* given) {
    if (given == nullptr) return false;
    const std::string word = given->kind == Kind::Name ? lower_case(given->name) : "";
    if (word != "true" && word != "false") throw InputError(given->place, "exclusive must be true or false");
    return word == "true";
}

}  // namespace

Formula called(const Expression& call, const std::function<Formula(const Expression&)>& read) {
    const Function function = function_of(call);
    std::vector<std::string> names{"a", "axes"};
    if (function.family == Family::Scan) names.insert(names.end(), {"mode", "exclusive"});
    Arguments arguments = arguments_of(call, names);
    const Formula array = read(*arguments["a"]);
    if (function.family == Family::Transpose) return transposed(array, arguments["axes"]);

    const Axes axes = axes_of(arguments["axes"], array);
    if (function.family == Family::Scan)
        return scanned(array, function.combine, runs_of(call, axes, arguments["mode"]),
                       is_true(arguments["exclusive"]));
    for (const int axis : axes) {
        if (function.combine == Combine::Sum || array.shape()[axis] > 0) continue;
        throw InputError(call.place, fmt::format("there is no {} along axis {} of shape {}, which is empty", call.name,
                                                 axis, describe(array.shape())));
    }
    return reduced(array, function.combine, axes, function.family == Family::Mean);
}

}  // namespace concord::arrays
