#include "core/kernel/primitives.hpp"

namespace concord::kernel {

std::optional<Op> operation_named(std::string_view name) {
    for (const auto& [symbol, op] : {std::pair{"+", Op::Add},
                                     {"-", Op::Subtract},
                                     {"*", Op::Multiply},
                                     {"/", Op::Divide},
                                     {"unary -", Op::Negate},
                                     {"<", Op::Less},
                                     {"<=", Op::LessEqual},
                                     {"==", Op::Equal},
                                     {"and", Op::And},
                                     {"or", Op::Or},
                                     {"if", Op::Select}}) {
        if (name == symbol) return op;
    }
    for (std::size_t k = 0; k < functions.size(); ++k) {
        if (functions.at(k).name == name) return static_cast<Op>(static_cast<std::size_t>(Op::Abs) + k);
    }
    return std::nullopt;
}

}  // namespace concord::kernel
