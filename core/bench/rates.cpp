#include "core/bench/rates.hpp"

#include "core/bench/workloads.hpp"
#include "core/kernel/builder.hpp"

namespace concord::bench {
namespace {

using kernel::Term;
using kernel::Terms;

double seconds_of_launch(device::Device& device, const device::Launch& launch, int turn, double seconds,
                         const Control& control) {
    const auto repeat = [&](int times) {
        device.submit({{launch}, std::vector<device::LaunchOrder>(times, {0, turn})});
        device.wait();
    };
    return seconds_for_each(repeat, seconds, control);
}

double copy_rate(device::Device& device, device::Precision precision, double seconds, const Control& control) {
    const device::Shape& shape = device.shape();
    // Several times any cache.
    const std::size_t bytes = std::min<std::uint64_t>(1 << 27, shape.largest_buffer / 2);
    const int lanes = shape.block_size(precision);
    const int turns = shape.is_gpu() ? 4 : 1024;
    device::Buffer from(real_type(precision));
    device::Buffer to(from.type());
    const std::size_t blocks = bytes / from.element_bytes() / lanes / turns;
    from.assign_bytes(std::vector<std::byte>(bytes));
    to.resize_blank(from.size());

    kernel::Builder builder(lanes);
    const std::array buffers{builder.buffer(from.type()), builder.buffer(from.type())};
    builder.loop(builder.integer(turns), {}, [&](Term turn, const Terms&) {
        const Term place = (builder.block() * turns + turn) * lanes + builder.lane();
        builder.store(buffers[1], place, builder.load(buffers[0], place));
        return Terms{};
    });
    return 2.0 * static_cast<double>(bytes) /
           seconds_of_launch(device, {device.compile(builder.kernel()), blocks, {&from, &to}}, 0, seconds, control);
}

double arithmetic_rate(device::Device& device, device::Precision precision, double seconds, const Control& control) {
    // Enough that none waits for its last result.
    constexpr int chains = 6;
    const int lanes = device.shape().block_size(precision);
    const std::size_t blocks =
        std::max<std::size_t>(4 * device.shape().resident_items / lanes, 64L * device.workers().count());
    device::Buffer values(real_type(precision));
    values.assign_reals(std::vector<double>(blocks * lanes, 0.5));
    device::Buffer results(values.type());
    results.resize_blank(values.size());

    kernel::Builder builder(lanes);
    const int buffer = builder.buffer(values.type());
    const Term start = builder.load(buffer, builder.item());
    Terms sums(chains);
    for (int k = 0; k < chains; ++k) sums[k] = start + (k + 1);
    sums = builder.loop(builder.turn(), sums, [&](Term, Terms so_far) {
        for (Term& sum : so_far) sum = sum * start + 0.25;
        return so_far;
    });
    for (int k = 1; k < chains; ++k) sums[0] = sums[0] + sums[k];
    builder.store(builder.buffer(values.type()), builder.item(), sums[0]);
    const device::Launch launch{device.compile(builder.kernel()), blocks, {&values, &results}};
    // Long enough that the launch itself counts for nothing.
    int turns = 16;
    while (turns < 1 << 15 && seconds_of_launch(device, launch, turns, 0, control) < 0.002) turns *= 4;
    return 2.0 * chains * turns * static_cast<double>(values.size()) /
           seconds_of_launch(device, launch, turns, seconds, control);
}

}  // namespace

Rates measure_rates(device::Device& device, device::Precision precision, double seconds, const Control& control) {
    return {copy_rate(device, precision, seconds, control), arithmetic_rate(device, precision, seconds, control)};
}

}  // namespace concord::bench
