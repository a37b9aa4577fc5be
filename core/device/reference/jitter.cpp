#include "core/device/reference/jitter.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace concord::device {
namespace {

using kernel::Op;

/// In units of the last place. OpenCL allows 2.5 for a division, 3 or 4 for the common functions, and up to 16.
double error_allowed(Op op) {
    if (op == Op::Abs || op == Op::Floor) return 0;
    if (kernel::is_function(op)) return 4;
    if (op == Op::Divide) return 2;
    return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Fma ? 1 : 0;
}

/// From -1 to 1.
double scatter(std::uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 32U)) * 0x9E3779B97F4A7C15U;
    return static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
}

}  // namespace

double Jitter::apply(const kernel::Instruction& at, kernel::Value v, double result) const {
    // Counts and bounds of loops are exact on every device.
    const bool is_exact = std::abs(result) < 0x1p20 && result == std::floor(result);
    if (is_exact || !std::isfinite(result)) return result;
    const bool is_single = at.type == kernel::Type::Float32;
    if (is_single && std::abs(result) < std::numeric_limits<float>::min()) return 0;  // many GPUs have no subnormals
    const double unit = is_single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    const std::uint64_t key = std::bit_cast<std::uint64_t>(result) + (seed_ << 40U) + static_cast<std::uint64_t>(v);
    return result + result * unit * error_allowed(at.op) * scatter(key);
}

}  // namespace concord::device
