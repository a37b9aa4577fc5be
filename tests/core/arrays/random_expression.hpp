// Seeded expressions, each with its inputs and its naive result.
//
// Reals are added only while they are small multiples of a quarter, so that every order gives the same bits.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <random>

#include "core/arrays/expression/expression.hpp"
#include "naive.hpp"

namespace concord::test {

class RandomExpression {
public:
    /// The input has up to about `size` elements.
    RandomExpression(unsigned seed, Type type, Index size, bool may_swap) : random_(seed), may_swap_(may_swap) {
        Shape shape(pick(0, 4) == 0 ? pick(0, 8) : pick(1, 4));
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const double even = std::pow(static_cast<double>(size), 1.0 / static_cast<double>(shape.size() - axis));
            shape[axis] = pick(0, 3) == 0 ? pick(1, 3) : pick(1, std::min(size, static_cast<Index>(3 * even)));
            size = std::max<Index>(size / shape[axis], 1);
        }
        std::shuffle(shape.begin(), shape.end(), random_);
        value = input(type, shape);
        text = "a0";
    }

    std::string text;
    Naive value;
    arrays::NamedArrays inputs;

    Index pick(Index least, Index most) { return least + static_cast<Index>(random_() % (most - least + 1)); }

    void slice() {
        std::string index;
        for (int axis = 0, used = static_cast<int>(pick(0, value.rank())); used > 0; --used) {
            const Index length = value.shape[axis];
            if (length > 0 && pick(0, 5) == 0) {
                const Index chosen = pick(-length, length - 1);
                index += fmt::format("{}, ", chosen);
                value = value.taken(axis, {(chosen + length) % length});
                value.shape.erase(value.shape.begin() + axis);
                continue;
            }
            const Index step = std::array{1, 1, 1, -1, -1, 2, -2, 3, -7}.at(pick(0, 8));
            const auto bound = [&] {
                return pick(0, 3) == 0 ? std::optional(pick(-length - 2, length + 2)) : std::nullopt;
            };
            const auto start = bound();
            const auto stop = bound();
            const auto word = [](std::optional<Index> given) { return given ? std::to_string(*given) : ""; };
            index += fmt::format("{}:{}:{}, ", word(start), word(stop), step);
            value = value.taken(axis, slice_indices(length, start, stop, step));
            ++axis;
        }
        const bool adds_axis = value.rank() < 8 && pick(0, 5) == 0;
        if (adds_axis) value.shape.push_back(1);
        text = fmt::format("{}[{}...{}]", text, index, adds_axis ? ", None" : "");
    }

    void take_list() {
        if (value.rank() == 0 || value.cells.empty()) return;
        const auto axis = static_cast<int>(pick(0, value.rank() - 1));
        std::vector<Index> indices(pick(1, std::min<Index>(value.shape[axis] + 3, 40)));
        for (Index& index : indices) index = pick(0, value.shape[axis] - 1);
        text += "[";
        for (int i = 0; i < axis; ++i) text += ":, ";
        text += "[" + listed(indices, value.shape[axis]) + "]]";
        value = value.taken(axis, indices);
    }

    void transpose() {
        const std::vector<int> axes = some_axes(value.rank());
        text = fmt::format("transpose({}, axes=({}))", text, listed(axes, value.rank()));
        value = value.transposed(axes);
    }

    /// With another input, of `type`, that broadcasts.
    void combine(char symbol, Type type) {
        Shape shape(value.shape.begin() + pick(0, value.rank()), value.shape.end());
        for (Index& length : shape) length = pick(0, 3) == 0 ? 1 : length;
        text = fmt::format("({} {} a{})", text, symbol, inputs.size());
        const Naive other = input(type, shape);
        const bool is_real_result = is_real(type) || is_real(value.type) || symbol == '/';
        const bool stays = type == value.type && is_real_result == is_real(type);
        const Type to = stays ? type : (is_real_result ? Type::Float64 : Type::Int64);
        const Naive a = value.as(to);
        const Naive b = other.as(to);
        value = Naive::made(to, a.shape, [&](const Naive::Point& at) {
            return computed(symbol, a.cells[a.place(at)], b.cells[b.place(at)]);
        });
    }

    void scan(char symbol, bool is_exclusive) {
        if (symbol == '+' && !adds_exactly(value)) return;
        const std::vector<int> axes = some_axes(pick(std::min(1, value.rank()), std::min(value.rank(), 4)));
        const bool is_sequential = pick(0, 1) == 0;
        text = fmt::format("cum{}({}, axes=({}), mode='{}', exclusive={})", name_of(symbol), text,
                           listed(axes, value.rank()), is_sequential ? "sequential" : "flattened", is_exclusive);
        const Type type = value.type;
        if (type == Type::Float32) value.type = Type::Float64;
        if (!is_sequential || axes.empty()) value = value.scanned(symbol, axes, is_exclusive);
        for (const int axis : is_sequential ? axes : std::vector<int>{})
            value = value.scanned(symbol, {axis}, is_exclusive);
        value.type = type;
        for (Cell& cell : value.cells) cell = rounded(type, cell);
    }

    void reduce(char symbol, bool is_mean) {
        const Naive source = is_mean && !is_real(value.type) ? value.as(Type::Float64) : value;
        if (symbol == '+' ? !adds_exactly(source) : value.cells.empty()) return;
        const std::vector<int> axes = some_axes(pick(0, value.rank()));
        text = fmt::format("{}({}, axes=({}))", is_mean ? "mean" : name_of(symbol), text, listed(axes, value.rank()));
        value = source.reduced(symbol, axes, is_mean);
    }

    void change_view() {
        for (Index turns = pick(0, 2); turns > 0; --turns) pick(0, 1) == 0 ? slice() : transpose();
    }

    /// `keeps_to_float32` leaves out what a device without double precision would round differently.
    void do_anything(bool keeps_to_float32) {
        const auto one_of = [&](std::string_view symbols) { return symbols[pick(0, std::ssize(symbols) - 1)]; };
        const Index choice = pick(0, 9);
        if (choice < 3) change_view();
        if (choice == 3) take_list();
        if (choice == 4 || choice == 5) {
            const Type other = std::array{Type::Float32, Type::Float64, Type::Int32, Type::Int64}.at(pick(0, 3));
            combine(one_of("++--**/"), keeps_to_float32 || pick(0, 2) > 0 ? value.type : other);
        }
        if (choice >= 6 && choice < 9) {
            const char symbol = one_of(keeps_to_float32 ? "++<>" : "++*<>");
            scan(symbol, pick(0, 2) == 0);
        }
        if (choice < 9) return;
        const char symbol = one_of("++<>");
        reduce(symbol, symbol == '+' && !keeps_to_float32 && pick(0, 1) == 0);
    }

    /// Python's rule, by walking the whole axis.
    static std::vector<Index> slice_indices(Index length, std::optional<Index> start, std::optional<Index> stop,
                                            Index step) {
        const auto from_start = [&](Index bound) { return bound < 0 ? bound + length : bound; };
        const Index sign = step > 0 ? 1 : -1;
        std::vector<Index> indices;
        Index passed = 0;
        for (Index i = step > 0 ? 0 : length - 1; i >= 0 && i < length; i += sign) {
            if ((start && sign * i < sign * from_start(*start)) || (stop && sign * i >= sign * from_start(*stop)))
                continue;
            if (passed++ % step == 0) indices.push_back(i);
        }
        return indices;
    }

private:
    static std::string name_of(char symbol) {
        return symbol == '+' ? "sum" : (symbol == '*' ? "prod" : (symbol == '>' ? "max" : "min"));
    }

    static bool adds_exactly(const Naive& array) {
        return std::none_of(array.cells.begin(), array.cells.end(), [](Cell cell) {
            return std::isfinite(cell.real) && (std::abs(cell.real) > 1e5 || std::fmod(cell.real, 0.25) != 0);
        });
    }

    std::vector<int> some_axes(Index count) {
        std::vector<int> axes = value.axes_but({});
        if (pick(0, 2) > 0) std::shuffle(axes.begin(), axes.end(), random_);
        return {axes.end() - count, axes.end()};
    }

    /// Some are counted from the end.
    template <typename Number>
    std::string listed(const std::vector<Number>& numbers, Index length) {
        std::string words;
        for (const Index number : numbers) words += fmt::format("{}, ", pick(0, 3) == 0 ? number - length : number);
        return words;
    }

    /// In C's order or Fortran's. Integers are odd, so that their products never settle at 0.
    Naive input(Type type, const Shape& shape) {
        const bool is_wild = pick(0, 3) == 0;
        Naive made = Naive::made(type, shape, [&](const Naive::Point&) {
            if (!is_real(type)) return Cell{0, (is_wild ? static_cast<Index>(random_()) : pick(-999, 999)) | 1};
            if (is_wild && pick(0, 300) == 0) return Cell{std::array{NAN, INFINITY, -INFINITY, 0.0F}.at(pick(0, 3))};
            return Cell{static_cast<double>(pick(-9, 10) * 2 - 1) / 4};
        });
        std::vector<int> order = made.axes_but({});
        if (pick(0, 3) == 0) std::reverse(order.begin(), order.end());
        const bool is_swapped = may_swap_ && pick(0, 5) == 0;
        std::vector<std::byte> bytes;
        const auto append = [&](auto element) {
            const auto own = std::as_bytes(std::span(&element, 1));
            is_swapped ? bytes.insert(bytes.end(), own.rbegin(), own.rend())
                       : bytes.insert(bytes.end(), own.begin(), own.end());
        };
        Naive::for_points(shape, order, [&](const Naive::Point& point) {
            const Cell cell = made.cells[made.place(point)];
            if (type == Type::Float32) append(static_cast<float>(cell.real));
            if (type == Type::Float64) append(cell.real);
            if (type == Type::Int32) append(static_cast<std::int32_t>(cell.whole));
            if (type == Type::Int64) append(cell.whole);
        });
        arrays::Array array = arrays::Array::of(type, bytes, shape).viewed(arrays::Layout::dense(shape, order));
        array.is_swapped = is_swapped;
        inputs.emplace(fmt::format("a{}", inputs.size()), array);
        return made;
    }

    std::mt19937_64 random_;
    bool may_swap_;
};

}  // namespace concord::test
