// Arrays the slow way, an element at a time, sharing no code with core/arrays.
#pragma once

#include <cmath>
#include <functional>
#include <utility>

#include "core/arrays/formula.hpp"

namespace concord::test {

using arrays::Index;
using arrays::Shape;
using kernel::Type;

/// A real array uses one field, and an integer one the other.
struct Cell {
    double real = 0;
    std::int64_t whole = 0;
};

inline Cell rounded(Type type, Cell cell) {
    if (type == Type::Float32) cell.real = static_cast<float>(cell.real);
    if (type == Type::Int32) cell.whole = static_cast<std::int32_t>(cell.whole);
    return cell;
}

inline Cell computed(char symbol, Cell a, Cell b) {
    const auto x = static_cast<std::uint64_t>(a.whole);
    const auto y = static_cast<std::uint64_t>(b.whole);
    const bool is_nan = std::isnan(a.real) || std::isnan(b.real);
    switch (symbol) {
        case '+': return {a.real + b.real, static_cast<std::int64_t>(x + y)};
        case '-': return {a.real - b.real, static_cast<std::int64_t>(x - y)};
        case '*': return {a.real * b.real, static_cast<std::int64_t>(x * y)};
        case '/': return {a.real / b.real};
        case '>': return {is_nan ? NAN : std::max(a.real, b.real), std::max(a.whole, b.whole)};
        default: return {is_nan ? NAN : std::min(a.real, b.real), std::min(a.whole, b.whole)};
    }
}

inline Cell identity_of(char symbol, Type type) {
    const std::int64_t most = type == Type::Int32 ? INT32_MAX : INT64_MAX;
    if (symbol == '>') return {-INFINITY, -most - 1};
    if (symbol == '<') return {INFINITY, most};
    return symbol == '*' ? Cell{1, 1} : Cell{};
}

struct Naive {
    using Point = std::vector<Index>;

    Type type;
    Shape shape;
    std::vector<Cell> cells;

    /// The last of `order` varies fastest.
    static void for_points(const Shape& shape, const std::vector<int>& order,
                           const std::function<void(const Point&)>& visit) {
        if (std::count(shape.begin(), shape.end(), 0) > 0) return;
        Point point(shape.size());
        for (bool is_done = false; !is_done;) {
            visit(point);
            is_done = true;
            for (auto axis = order.rbegin(); axis != order.rend() && is_done; ++axis) {
                point[*axis] = (point[*axis] + 1) % shape[*axis];
                is_done = point[*axis] == 0;
            }
        }
    }

    static Naive made(Type type, const Shape& shape, const std::function<Cell(const Point&)>& cell) {
        Naive result{type, shape};
        for_points(shape, result.axes_but({}),
                   [&](const Point& point) { result.cells.push_back(rounded(type, cell(point))); });
        return result;
    }

    int rank() const { return static_cast<int>(shape.size()); }

    std::vector<int> axes_but(const std::vector<int>& axes) const {
        std::vector<int> others;
        for (int axis = 0; axis < rank(); ++axis) {
            if (std::count(axes.begin(), axes.end(), axis) == 0) others.push_back(axis);
        }
        return others;
    }

    /// It broadcasts.
    std::size_t place(const Point& point) const {
        Index flat = 0;
        for (int axis = 0; axis < rank(); ++axis)
            flat = flat * shape[axis] + (shape[axis] == 1 ? 0 : point[point.size() - rank() + axis]);
        return flat;
    }

    Naive taken(int axis, const std::vector<Index>& indices) const {
        Shape to = shape;
        to[axis] = std::ssize(indices);
        return made(type, to, [&](Point point) {
            point[axis] = indices[point[axis]];
            return cells[place(point)];
        });
    }

    Naive transposed(const std::vector<int>& axes) const {
        Shape to;
        for (const int axis : axes) to.push_back(shape[axis]);
        return made(type, to, [&](const Point& point) {
            Point from(rank());
            for (int i = 0; i < rank(); ++i) from[axes[i]] = point[i];
            return cells[place(from)];
        });
    }

    Naive as(Type to) const {
        Naive result{to, shape, cells};
        if (is_real(to) && !is_real(type)) {
            for (Cell& cell : result.cells) cell = {static_cast<double>(cell.whole)};
        }
        return result;
    }

    /// Over the axes merged into one. The totals are not rounded on the way.
    Naive scanned(char symbol, const std::vector<int>& axes, bool is_exclusive) const {
        std::vector<int> order = axes_but(axes);
        order.insert(order.end(), axes.begin(), axes.end());
        Naive result = *this;
        Cell total;
        for_points(shape, order, [&](const Point& point) {
            if (std::all_of(axes.begin(), axes.end(), [&](int axis) { return point[axis] == 0; }))
                total = identity_of(symbol, type);
            const Cell next = computed(symbol, total, cells[place(point)]);
            result.cells[place(point)] = rounded(type, is_exclusive ? total : next);
            total = next;
        });
        return result;
    }

    Naive reduced(char symbol, const std::vector<int>& axes, bool is_mean) const {
        Naive totals{type, shape};
        double count = 1;
        for (const int axis : axes) count *= static_cast<double>(std::exchange(totals.shape[axis], 1));
        totals = made(type, totals.shape, [&](const Point&) { return identity_of(symbol, type); });
        for_points(shape, axes_but({}), [&](const Point& point) {
            Cell& total = totals.cells[totals.place(point)];
            total = computed(symbol, total, cells[place(point)]);
        });
        for (Cell& total : totals.cells) total = rounded(type, is_mean ? Cell{total.real / count} : total);
        totals.shape.clear();
        for (const int axis : axes_but(axes)) totals.shape.push_back(shape[axis]);
        return totals;
    }
};

}  // namespace concord::test
