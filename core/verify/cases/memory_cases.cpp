// The host works out what these kernels must give, to the bit.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/kernel/builder.hpp"
#include "core/verify/cases/exact.hpp"
#include "core/verify/cases/maths_cases.hpp"
#include "core/verify/cases/seeded_random.hpp"

namespace concord::verify {
namespace {

using namespace kernel;
using device::Buffer;
using Numbers = std::vector<double>;

/// Around the usual sizes of work-groups, and then more than fills any GPU.
constexpr std::array launch_sizes{1, 31, 129, 1025, 65'537, 1'000'003};
/// Elements past the end of a launch, which it must leave alone.
constexpr int guard = 300;

/// Whole, and small enough to add exactly in single precision.
Numbers whole_numbers(SeededRandom& draw, std::size_t count) {
    Numbers numbers(count);
    for (double& number : numbers) number = static_cast<double>(1 + draw.bits() % 100'000);
    return numbers;
}

/// Each item adds its element of the first buffer to its element of the second.
std::shared_ptr<device::Program> compile_adder(const DevicePair& devices) {
    Builder builder;
    const int from = builder.buffer(device::real_type(devices.precision));
    const int to = builder.buffer(device::real_type(devices.precision));
    builder.store(to, builder.item(), builder.load(to, builder.item()) + builder.load(from, builder.item()));
    return devices.device.compile(builder.kernel());
}

Row check_launch(const DevicePair& devices, const Row& label, SeededRandom draw, int items) {
    const auto adder = compile_adder(devices);
    Buffer from(device::real_type(devices.precision));
    Buffer to(from.type());
    const Numbers added = whole_numbers(draw, items + guard);
    Numbers expected = whole_numbers(draw, items + guard);
    from.assign_reals(added);
    to.assign_reals(expected);
    adder->launch(items, std::array{&from, &to});
    for (int i = 0; i < items; ++i) expected[i] += added[i];
    return exactly(label, to.read_reals(), expected, "elements");
}

/// The same buffers again and again: rewritten, shorter and longer, and kept on the device between launches.
Row check_copies(const DevicePair& devices, const Row& label, SeededRandom draw) {
    const auto adder = compile_adder(devices);
    Buffer from(device::real_type(devices.precision));
    Buffer to(from.type());
    Numbers expected;
    Numbers found;
    for (const int size : {7, 7, 3, 1000, 1000, 999, 20'000, 5, 20'000}) {
        Numbers sums = whole_numbers(draw, size);
        to.assign_reals(sums);
        for (int turn = 0; turn < 3; ++turn) {
            const Numbers added = whole_numbers(draw, size);
            from.assign_reals(added);
            adder->launch(size, std::array{&from, &to});
            for (int i = 0; i < size; ++i) sums[i] += added[i];
            if (turn == 0) continue;
            const std::span<const double> read = to.read_reals();
            found.insert(found.end(), read.begin(), read.end());
            expected.insert(expected.end(), sums.begin(), sums.end());
        }
    }
    return exactly(label, found, expected, "copied numbers");
}

/// A prepared sequence, replayed as its inputs change. A driver may record it at any of these times.
Row check_sequence(const DevicePair& devices, const Row& label, SeededRandom draw) {
    constexpr int items = 1000;
    constexpr int launches = 5;
    Buffer from(device::real_type(devices.precision));
    Buffer to(from.type());
    Numbers sums = whole_numbers(draw, items);
    from.assign_reals(sums);
    to.assign_reals(sums);
    const auto sequence = devices.device.prepare({{{compile_adder(devices), items, {&from, &to}}},
                                                  std::vector<device::LaunchOrder>(launches, {0}),
                                                  {{&to, items}}});
    Numbers expected;
    Numbers found;
    for (int replay = 0; replay < 4; ++replay) {
        const Numbers added = whole_numbers(draw, items);
        from.assign_reals(added);
        sequence->replay();
        for (int i = 0; i < items; ++i) sums[i] += launches * added[i];
        std::ranges::copy(to.read_reals(), std::back_inserter(found));
        std::ranges::copy(sums, std::back_inserter(expected));
    }
    return exactly(label, found, expected, "replayed sums");
}

/// Each lane takes the number of the lane before it and that of its subgroup's last, and counts its own bits.
Row check_shuffles(const DevicePair& devices, const Row& label, SeededRandom draw) {
    constexpr int blocks = 5;
    const int lanes = devices.device.shape().group_size;
    const int subgroup = devices.device.shape().subgroup_for(lanes);
    Builder builder(lanes);
    builder.set_subgroup_size(subgroup);
    const int buffer = builder.buffer(device::real_type(devices.precision));
    const Term own = builder.load(buffer, builder.item());
    builder.store(buffer, builder.item(),
                  shuffle_up(own, 1, own * 3) + 2 * shuffle_last(own) +
                      convert(own.type(), bit_count(convert(Type::Int32, own))));

    const Numbers given = whole_numbers(draw, static_cast<std::size_t>(blocks) * lanes);
    Numbers expected(given.size());
    for (int i = 0; i < std::ssize(given); ++i)
        expected[i] = (i % subgroup == 0 ? 3 * given[i] : given[i - 1]) + 2 * given[i - i % subgroup + subgroup - 1] +
                      std::popcount(static_cast<unsigned>(given[i]));
    Buffer numbers(own.type());
    numbers.assign_reals(given);
    devices.device.compile(builder.kernel())->launch(blocks, std::array{&numbers});
    return exactly(label, numbers.read_reals(), expected, "shuffled numbers");
}

/// Each item takes a ticket from one of a few counters, and mixes a number of its own in 32 and in 64 bits.
std::vector<Row> check_integers(const DevicePair& devices, const Row& label, SeededRandom draw) {
    constexpr int items = 10'007;
    constexpr int counter_count = 4;
    Builder builder;
    const Term n = builder.load(builder.buffer(Type::Int32), builder.item());
    const Term ticket =
        builder.atomic_add(builder.buffer(Type::Int32), apply(Op::And, {n, counter_count - 1}), builder.integer(1));
    builder.store(builder.buffer(Type::Int32), builder.item(), ticket);
    const Term narrow = apply(Op::Xor, {n * 1'000'003 - 7, apply(Op::Or, {apply(Op::ShiftRight, {-n, 7}), 1})});
    const Term wide = apply(Op::ShiftLeft, {convert(Type::Int64, narrow), 9}) * convert(Type::Int64, n) + 5;
    builder.store(builder.buffer(Type::Int64), builder.item(), apply(Op::ShiftRight, {wide, 12}));

    std::vector<std::int32_t> numbers(items);
    for (std::int32_t& number : numbers) number = static_cast<std::int32_t>(draw.bits());
    Buffer inputs(Type::Int32), counters(Type::Int32), tickets(Type::Int32), mixed(Type::Int64);
    inputs.assign(numbers);
    counters.assign(std::vector<std::int32_t>(counter_count));
    tickets.resize_blank(items);
    mixed.resize_blank(items);
    devices.device.compile(builder.kernel())->launch(items, std::array{&inputs, &counters, &tickets, &mixed});

    Numbers expected;
    Numbers found;
    std::array<Numbers, counter_count> taken;
    for (int i = 0; i < items; ++i) {
        const auto bits = static_cast<std::uint32_t>(numbers[i]);
        const auto half = static_cast<std::int32_t>((bits * 1'000'003U - 7) ^ (-bits >> 7U | 1U));
        const std::uint64_t whole =
            (static_cast<std::uint64_t>(half) << 9U) * static_cast<std::uint64_t>(numbers[i]) + 5;
        expected.push_back(static_cast<double>(whole >> 12U));
        found.push_back(static_cast<double>(mixed.read<std::int64_t>()[i]));
        taken[bits % counter_count].push_back(tickets.read<std::int32_t>()[i]);
    }
    std::vector rows{exactly(label, found, expected, "integers"), label};

    // In whatever order the items ran, each counter gave out 0, 1, 2... and ends one further.
    expected.clear();
    found.clear();
    for (int c = 0; c < counter_count; ++c) {
        std::sort(taken[c].begin(), taken[c].end());
        taken[c].push_back(counters.read<std::int32_t>()[c]);
        for (std::size_t k = 0; k < taken[c].size(); ++k) expected.push_back(static_cast<double>(k));
        found.insert(found.end(), taken[c].begin(), taken[c].end());
    }
    rows[1].name = "atomics";
    rows[1] = exactly(rows[1], found, expected, "atomic additions");
    return rows;
}

}  // namespace

Batch memory_cases(std::uint32_t seed) {
    Batch batch;
    const auto add = [&](const std::string& name, const auto& check) {
        batch.push_back(
            {{.part = "maths", .name = name, .is_quick = true}, [=](const DevicePair& devices, const Row& label) {
                 return std::vector<Row>{check(devices, label, SeededRandom(seed, name))};
             }});
    };
    add("copies", check_copies);
    for (const int items : launch_sizes) {
        add(fmt::format("launch of {}", items),
            [items](const DevicePair& devices, const Row& label, const SeededRandom& draw) {
                return check_launch(devices, label, draw, items);
            });
    }
    add("sequence", check_sequence);
    add("shuffles", check_shuffles);
    add("integers", check_integers);
    return batch;
}

}  // namespace concord::verify
