// The elements are small whole numbers, whose sums are exact in any order, so the device must match the reference to
// the bit.
#include "core/verify/cases/array_cases.hpp"

#include <fmt/core.h>

#include "core/arrays/evaluate.hpp"
#include "core/arrays/expression/expression.hpp"
#include "core/verify/cases/exact.hpp"
#include "core/verify/cases/seeded_random.hpp"

namespace concord::verify {
namespace {

using arrays::Array;
using arrays::Shape;

enum class Elements { Reals, RealsWithNan, Signs, Integers };

struct ArrayCase {
    std::string name;
    std::string expression;
    Shape shape;
    bool is_quick = false;
    Elements elements = Elements::Reals;
};

/// Lengths lie beside multiples of a work-group, and some are longer than a driver's tasks. Each list shares its
/// kernels.
std::vector<std::vector<ArrayCase>> all_cases() {
    const Shape block{5, 67, 33};
    const Shape line{20'011};
    return {
        {{"slice", "a[1:, ::-2, 30:2:-3]", block, true},
         {"slice of 8 axes", "a[::-1, 1:, :, ::2, :, ::-1, 1, None]", {2, 3, 2, 5, 2, 3, 2, 9}, true},
         {"transpose", "transpose(a, axes=(2, 0, 1))", block, true},
         {"list", "a[:, [66, 0, 3, 3]]", block},
         {"broadcast", "-(a - a[0]) * a[..., :1] / 4", block}},
        {{"scan along rows", "cumsum(a, axes=2)", block, true},
         {"long scan", "cumsum(a)", line, true},
         {"scan down columns", "cumsum(a, axes=1)", block},
         {"long scan down columns", "cumsum(a, axes=0)", {701, 33}},
         {"flattened scan", "cumsum(a, axes=(2, 1), mode='flattened')", block},
         {"sequential scan", "cumsum(a, mode='sequential')[:, ::-3]", block}},
        {{"sum", "sum(a[:, ::2], axes=(0, 2))", block, true},
         {"mean", "mean(a[:, :64], axes=1)", block},
         {"least, with NaN", "min(a, axes=2)", block, false, Elements::RealsWithNan},
         {"exclusive greatest, with NaN", "cummax(a, axes=2, exclusive=true)", block, false, Elements::RealsWithNan},
         {"product", "cumprod(a)", line, false, Elements::Signs},
         {"integer scan", "cumsum(a, axes=2)", block, false, Elements::Integers}},
    };
}

template <typename Real, typename Integer>
Array input_of(const ArrayCase& one, SeededRandom draw) {
    const auto size = static_cast<std::size_t>(arrays::size_of(one.shape));
    if (one.elements == Elements::Integers) {
        std::vector<Integer> integers(size);
        for (Integer& integer : integers) integer = static_cast<Integer>(draw.bits());
        return Array::of(integers, one.shape);
    }
    std::vector<Real> reals(size);
    for (Real& real : reals) {
        real = std::floor(draw.between(-1000, 1000));
        if (one.elements == Elements::Signs) real = real < 0 ? -1 : 1;
        if (one.elements == Elements::RealsWithNan && real > 990) real = NAN;
    }
    return Array::of(reals, one.shape);
}

/// A double cannot hold an int64, so that gives its two halves.
std::vector<double> numbers_of(Array array) {
    if (array.type == kernel::Type::Int64) {
        array.type = kernel::Type::Int32;
        array.layout = arrays::Layout::dense({2 * array.layout.size()});
    }
    return array.to_vector<double>();
}

Row check(const ArrayCase& one, const DevicePair& devices, Row label, const SeededRandom& draw) {
    const Array input = devices.precision == device::Precision::Single ? input_of<float, std::int32_t>(one, draw)
                                                                       : input_of<double, std::int64_t>(one, draw);
    const arrays::Formula formula = arrays::read_expression(one.expression, {{"a", input}});
    label.values = fmt::format("{}, where a is {} of shape {}", one.expression, arrays::name_of(input.type),
                               arrays::describe(one.shape));
    const auto computed_on = [&](device::Device& device) {
        return numbers_of(evaluate(formula, device, {devices.control.stop}).result);
    };
    const std::vector<double> expected = computed_on(devices.reference);
    devices.restart_clock();
    return exactly(label, computed_on(devices.device), expected, "elements");
}

}  // namespace

std::vector<Batch> array_cases(std::uint32_t seed) {
    std::vector<Batch> batches;
    for (const std::vector<ArrayCase>& cases : all_cases()) {
        Batch& batch = batches.emplace_back();
        for (const ArrayCase& one : cases) {
            batch.push_back({{.part = "arrays", .name = one.name, .is_quick = one.is_quick},
                             [=](const DevicePair& devices, const Row& label) {
                                 return std::vector{check(one, devices, label, SeededRandom(seed, one.name))};
                             }});
        }
    }
    return batches;
}

}  // namespace concord::verify
