#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/kernel/builder.hpp"
#include "core/verify/cases/maths_cases.hpp"
#include "core/verify/cases/seeded_random.hpp"
#include "core/verify/comparison/tolerance.hpp"

namespace concord::verify {
namespace {

using namespace kernel;
using device::Precision;

constexpr int argument_count = 512;
/// In units of the last place: 8 times the most that OpenCL allows any function.
constexpr double allowed_error = 128;

/// Half of the arguments are even between `low` and `high`. The others have magnitudes from `least` to `greatest` on a
/// logarithmic scale, and either sign if `low` is negative.
struct Range {
    double low, high, least, greatest;
    /// There are poles at 0, -1, -2...
    bool has_poles = false;
};

struct Operation {
    std::string_view name;
    Op op;
    Range x;
    std::optional<Range> y;
};

constexpr Range wide_range{-10, 10, 1e-15, 1e15};
constexpr Range positive{0.01, 10, 1e-30, 1e30};
constexpr Range angle_range{-20, 20, 1e-10, 1e5};
constexpr Range exponent{-10, 10, 1e-10, 80};
constexpr Range cosine{-1, 1, 1e-10, 1};

std::vector<Operation> operations() {
    std::vector<Operation> all{
        {"add", Op::Add, wide_range, wide_range},           {"subtract", Op::Subtract, wide_range, wide_range},
        {"multiply", Op::Multiply, wide_range, wide_range}, {"divide", Op::Divide, wide_range, wide_range},
        {"fma", Op::Fma, wide_range, wide_range},           {"negate", Op::Negate, wide_range},
        {"compare", Op::Select, wide_range, wide_range},    {"convert", Op::Convert, {-100, 100, 0.1, 1e9}}};
    for (std::size_t f = 0; f < functions.size(); ++f) {
        Operation next{functions[f].name, static_cast<Op>(static_cast<std::size_t>(Op::Abs) + f), angle_range};
        switch (next.op) {
            case Op::Abs:
            case Op::Floor:
            case Op::Cbrt:
            case Op::Atan:
            case Op::Tanh:
            case Op::Erf: next.x = wide_range; break;
            case Op::Sqrt:
            case Op::Log: next.x = positive; break;
            case Op::Log1p: next.x = {0, 10, 1e-20, 1e20}; break;
            case Op::Exp:
            case Op::Expm1:
            case Op::Sinh:
            case Op::Cosh: next.x = exponent; break;
            case Op::Asin:
            case Op::Acos: next.x = cosine; break;
            case Op::Erfc: next.x = {-4, 4, 1e-10, 8}; break;
            case Op::Gamma:
            case Op::LogGamma:
            case Op::Digamma: next.x = {-5, 10, 1e-5, 25, true}; break;
            case Op::Pow: next = {next.name, next.op, {0.01, 10, 1e-4, 1e4}, Range{-7, 7, 1e-3, 7}}; break;
            case Op::Atan2: next = {next.name, next.op, wide_range, wide_range}; break;
            default: break;
        }
        all.push_back(next);
    }
    return all;
}

Term compute(const Operation& operation, Term x, Term y) {
    switch (operation.op) {
        case Op::Fma: return apply(Op::Fma, {x, y, x});
        case Op::Select: return select(x < y, x, select(x <= -y, y, select(equal(x, x), x + x, 0)));
        case Op::Convert: return convert(x.type(), convert(Type::Int32, x));
        default: return operation.y ? apply(operation.op, {x, y}) : apply(operation.op, {x});
    }
}

/// One kernel holds every operation, since each kernel costs a driver much the same time. The first buffer picks one.
std::vector<double> evaluate(device::Device& device, Precision precision, std::size_t which,
                             const std::vector<double>& x, const std::vector<double>& y,
                             std::shared_ptr<device::Program>& program) {
    const Type real = device::real_type(precision);
    const int lanes = std::min(device.shape().block_size(precision), 8);
    if (!program) {
        Builder builder(lanes);
        const Term chosen = builder.load(builder.buffer(Type::Int32), 0);
        const Term first = builder.load(builder.buffer(real), builder.item());
        const Term second = builder.load(builder.buffer(real), builder.item());
        Terms result{builder.constant(real, 0)};
        int number = 0;
        for (const Operation& operation : operations())
            result =
                builder.when(equal(chosen, number++), result, [&] { return Terms{compute(operation, first, second)}; });
        builder.store(builder.buffer(real), builder.item(), result[0]);
        program = device.compile(builder.kernel());
    }
    device::Buffer choice(Type::Int32), xs(real), ys(real), results(real);
    choice.assign(std::vector{static_cast<int>(which)});
    xs.assign_reals(x);
    ys.assign_reals(y);
    results.resize_blank(x.size());
    program->launch(x.size() / lanes, std::array{&choice, &xs, &ys, &results});
    const std::span<const double> values = results.read_reals();
    return {values.begin(), values.end()};
}

std::vector<double> arguments(SeededRandom& draw, Range range, Precision precision) {
    std::vector<double> values(argument_count);
    for (int i = 0; i < argument_count; ++i) {
        const double sign = range.low < 0 && draw.bits() % 2 == 0 ? -1 : 1;
        values[i] = i % 2 == 0 ? draw.between(range.low, range.high) : sign * draw.scaled(range.least, range.greatest);
    }
    // Where libraries change their method.
    const std::array special{0.0, 0.5, 1.0, -1.0, 2.0};
    std::copy_if(special.begin(), special.end(), values.begin(),
                 [&](double value) { return value >= range.low && value <= range.high; });
    for (double& value : values) {
        if (range.has_poles && value <= 0 && std::abs(value - std::round(value)) <= -1e-3 * value) value += 0.5;
        if (precision == Precision::Single) value = static_cast<float>(value);
    }
    return values;
}

std::vector<Row> check_functions(const DevicePair& devices, const Row& label, std::uint32_t seed) {
    const bool is_single = devices.precision == Precision::Single;
    const double unit = is_single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    const double reach = allowed_error * unit;
    std::shared_ptr<device::Program> on_device;
    std::shared_ptr<device::Program> on_reference;
    std::vector<Row> rows;
    for (const Operation& operation : operations()) {
        devices.restart_clock();
        SeededRandom draw(seed, operation.name);
        const std::vector<double> x = arguments(draw, operation.x, devices.precision);
        const std::vector<double> y = arguments(draw, operation.y.value_or(wide_range), devices.precision);
        const auto reference_at = [&](double x_factor, double y_factor) {
            std::array moved{x, y};
            for (double& value : moved[0]) value *= x_factor;
            for (double& value : moved[1]) value *= y_factor;
            return evaluate(devices.reference, Precision::Double, rows.size(), moved[0], moved[1], on_reference);
        };
        const std::vector<double> expected = reference_at(1, 1);
        const std::vector<double> found = evaluate(devices.device, devices.precision, rows.size(), x, y, on_device);
        // A function may also be right for an argument that is off by as much. Whole numbers must be exact.
        const bool is_exact = operation.op == Op::Floor || operation.op == Op::Convert || operation.op == Op::Select;
        const double nudge = is_exact ? 0 : reach;
        const std::array beside{reference_at(1 - nudge, 1), reference_at(1 + nudge, 1), reference_at(1, 1 + nudge)};

        Row row = label;
        row.name = operation.name;
        row.error = 0;
        row.tolerance = reach;
        std::size_t worst = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            double change = 0;
            for (const std::vector<double>& other : beside)
                change = std::fmax(change, std::abs(other[i] - expected[i]));
            const double error =
                error_of({found[i], expected[i], std::abs(expected[i]) + change / reach}, devices.precision);
            if (error > row.error) worst = i;
            row.error = std::max(row.error, error);
        }
        row.status = row.error <= row.tolerance ? Status::Pass : Status::Fail;
        if (row.status == Status::Fail) {
            row.note = fmt::format("for {}({:.9g}{}) the device {}", operation.name, x[worst],
                                   operation.y ? fmt::format(", {:.9g}", y[worst]) : "",
                                   describe({found[worst], expected[worst], 0}));
        }
        Curves curves{Curves::Axis::Argument};
        for (std::size_t i = 0; i < x.size(); ++i) {
            if (i % 2 != 0 && i != worst) continue;
            if (x[i] < operation.x.low || x[i] > operation.x.high) continue;
            curves.x.push_back(x[i]);
            curves.expected.push_back(expected[i]);
            curves.found.push_back(found[i]);
        }
        row.curves = std::make_shared<Curves>(std::move(curves));
        rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace

Batch function_cases(std::uint32_t seed) {
    return {{{.part = "maths", .name = "functions", .is_quick = true},
             [seed](const DevicePair& devices, const Row& label) { return check_functions(devices, label, seed); }}};
}

}  // namespace concord::verify
