// An array that is yet to be computed. Making one costs nothing; evaluate.hpp does the work.
//
// Arithmetic stays a formula over views, and a slice or a transpose of it changes those views. So a chain of them is
// one pass over memory, and so is a scan or a reduction of such a chain.
#pragma once

#include <compare>

#include "core/arrays/array.hpp"
#include "core/device/buffer.hpp"

namespace concord::arrays {

struct Work;

/// What a formula reads. The elements are the view's own, unless they are `pending` or in a `buffer`.
struct Leaf {
    Array view;
    /// The view is of this work's result, as if that lay in C's order.
    std::shared_ptr<const Work> pending;
    std::shared_ptr<device::Buffer> buffer;
    /// Above 0 for a list of indices, held as offsets to add to the positions of the next leaf that is no list. It is
    /// the stride that the list stands in for.
    Index list_pace = 0;

    bool is_list() const { return list_pace > 0; }
    Leaf viewed(Layout layout) const { return {view.viewed(std::move(layout)), pending, buffer, list_pace}; }
    Leaf sliced(int axis, Range range) const { return viewed(view.layout.sliced(axis, range)); }
};

/// Of a formula in postfix order. A Load takes the next leaf.
struct Step {
    kernel::Op op;
    Type type;
    auto operator<=>(const Step&) const = default;
};

struct Formula {
    /// All have the formula's shape.
    std::vector<Leaf> leaves;
    std::vector<Step> steps;

    static Formula of(const Leaf& leaf) { return {{leaf}, {{kernel::Op::Load, leaf.view.type}}}; }
    static Formula of(const Array& array) { return of(Leaf{array}); }

    const Shape& shape() const { return leaves[0].view.shape(); }
    int rank() const { return leaves[0].view.layout.rank(); }
    Index size() const { return leaves[0].view.layout.size(); }
    Type type() const { return steps.back().type; }
    bool has_list(std::size_t leaf) const { return leaf > 0 && leaves[leaf - 1].is_list(); }

    /// How far a step along each axis moves through the largest leaf. Very far where it stands still.
    std::vector<Index> paces() const;

    Formula sliced(int axis, Range range) const;
    Formula rearranged(const Axes& axes) const;
    Formula broadcast(const Shape& to) const;
    /// The indices all lie on the axis.
    Formula taken(int axis, const std::vector<Index>& indices) const;
    Formula converted(Type to) const;
    Formula negated() const;
};

/// Add, Subtract, Multiply or Divide, of two formulas of one shape and type.
Formula combined(kernel::Op op, Formula a, Formula b);

enum class Combine { Sum, Product, Greatest, Least };

/// What takes a pass of its own.
struct Work {
    enum class Kind { Copy, Scan, Reduction };
    Kind kind;
    Formula source;
    Combine combine = Combine::Sum;
    /// A scan runs once for each, over its axes merged into one. A reduction has one.
    std::vector<Axes> runs;
    bool is_exclusive = false;
    bool is_mean = false;

    /// A reduction leaves its axes there, with length 1.
    Shape shape() const;
    Type type() const { return is_mean && !is_real(source.type()) ? Type::Float64 : source.type(); }
    bool runs_along(int axis) const;
};

Formula scanned(const Formula& source, Combine combine, std::vector<Axes> runs, bool is_exclusive);
/// Only a sum may have an empty axis.
Formula reduced(const Formula& source, Combine combine, const Axes& axes, bool is_mean);

/// Whether it reads or makes a float64 anywhere.
bool uses_float64(const Formula& formula);

}  // namespace concord::arrays
