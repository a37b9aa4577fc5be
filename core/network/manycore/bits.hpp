// Sets of up to 32 things as the bits of a word, in a kernel.
#pragma once

#include "core/kernel/builder.hpp"

namespace concord::network {

constexpr int word_bits = 32;

/// The word in which only bit `number` modulo 32 is set.
inline kernel::Term bit_mask(kernel::Term number) {
    return kernel::apply(kernel::Op::ShiftLeft, {1, kernel::apply(kernel::Op::And, {number, word_bits - 1})});
}

/// Runs `body` on the carried values for the place of each bit that is set, from the lowest.
inline kernel::Terms for_each_bit(kernel::Term word, kernel::Terms carried,
                                  const std::function<kernel::Terms(kernel::Term, const kernel::Terms&)>& body) {
    carried.push_back(word);
    kernel::Terms last = word.builder->loop(bit_count(word), carried, [&](kernel::Term, const kernel::Terms& now) {
        const kernel::Term left = now.back();
        kernel::Terms next =
            body(bit_count(kernel::apply(kernel::Op::Xor, {left, left - 1})) - 1, {now.begin(), now.end() - 1});
        next.push_back(kernel::apply(kernel::Op::And, {left, left - 1}));
        return next;
    });
    last.pop_back();
    return last;
}

}  // namespace concord::network
