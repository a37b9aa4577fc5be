#include "core/arrays/kernels/loop_writer.hpp"

#include "core/arrays/execution/array_pass.hpp"

namespace concord::arrays {
namespace {

using namespace kernel;

constexpr int settings_buffer = 0;

Term wide(Term number) {
    return convert(Type::Int64, number);
}

/// A record has its count first.
Terms moved(Terms positions, const Terms& record, Term steps) {
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = positions[i] + wide(steps) * record[i + 1];
    return positions;
}

/// Neighbouring bytes change places, then neighbouring pairs, and so on.
Term swapped(Term bits) {
    constexpr std::array<std::int64_t, 3> masks{0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
    const int width = bits_of(bits.type());
    for (int level = 0; 8 << level < width; ++level) {
        const Term mask =
            bits.builder->integer(width == 64 ? masks.at(level) : masks.at(level) & masks[2], bits.type());
        const Term up = apply(Op::ShiftLeft, {apply(Op::And, {bits, mask}), 8 << level});
        bits = apply(Op::Or, {up, apply(Op::And, {apply(Op::ShiftRight, {bits, 8 << level}), mask})});
    }
    return bits;
}

}  // namespace

LoopWriter::LoopWriter(Builder& builder, const KernelKey& kernel_key)
    : builder_(builder),
      kernel_key_(kernel_key),
      operands_(static_cast<int>(kernel_key.operands.size())),
      lane_(kernel_key.lanes == 1
                ? builder.integer(0)
                : (kernel_key.bands == 1 ? builder.lane() : apply(Op::And, {builder.lane(), kernel_key.lanes - 1}))),
      tiles_(operands_) {
    builder.buffer(Type::Int64);
    for (const KernelKey::Access& access : kernel_key.operands) {
        if (access.slot == std::ssize(builder.kernel().buffers))
            builder.buffer(access.is_swapped ? integer_as_wide_as(access.type) : access.type);
    }
    for (int i = 0; i < static_cast<int>(Setting::Count); ++i) settings_.push_back(builder.load(settings_buffer, i));
    columns_ = record(Record::Columns);
    lines_ = record(Record::Lines);
    rows_ = record(Record::Rows);
    ahead_ = record(Record::Ahead);

    const Terms origin = record(Record::Origin);
    start_ = located({origin.begin() + 1, origin.end()}, setting(Setting::FirstTask) + wide(builder.block()),
                     builder.integer(static_cast<int>(Record::Grid)), setting(Setting::GridRank));
    column_count_ = minimum(setting(Setting::TileColumns), columns_[0] - start_[operands_]);
    line_count_ = minimum(setting(Setting::TileLines), lines_[0] - start_[operands_ + 1]);
    start_.resize(operands_);
    fill_tiles();
}

Term LoopWriter::setting(Setting which) const {
    return settings_[static_cast<int>(which)];
}

Terms LoopWriter::record(Term number) const {
    Terms fields(operands_ + 3);
    const Term first = number * static_cast<int>(fields.size()) + static_cast<int>(Setting::Count);
    for (std::size_t i = 0; i < fields.size(); ++i)
        fields[i] = builder_.load(settings_buffer, first + static_cast<int>(i));
    return fields;
}

Terms LoopWriter::record(Record which) const {
    return record(builder_.integer(static_cast<int>(which)));
}

Terms LoopWriter::located(Terms offsets, Term index, Term first, Term rank) const {
    const Term divisions = convert(Type::Int32, rank) - 1;
    offsets.push_back(index);
    Terms found = builder_.loop(divisions, offsets, [&](Term axis, const Terms& so_far) {
        const Terms fields = record(first + axis);
        const Term rest = so_far.back() / fields[0];
        Terms next = moved({so_far.begin(), so_far.end() - 1}, fields, so_far.back() - rest * fields[0]);
        next.push_back(rest);
        return next;
    });
    return moved({found.begin(), found.end() - 1}, record(first + divisions), found.back());
}

/// Padded, so that a column of a tile lies in different banks of a GPU's memory, or sets of a processor's cache.
int LoopWriter::tile_pitch() const {
    return kernel_key_.tile_side + (kernel_key_.is_vector ? kernel_key_.lanes : 1);
}

void LoopWriter::fill_tiles() {
    for (int i = 0; i < operands_; ++i) {
        if (!kernel_key_.operands[i].is_tiled) continue;
        tiles_[i] = builder_.shared(kernel_key_.operands[i].type, kernel_key_.tile_side * tile_pitch());
        for_band(column_count_, [&](Term column) {
            const Term first = convert(Type::Int32, column) * tile_pitch();
            for_lanes({moved(start_, columns_, column)}, lines_, line_count_, {}, [&](const Spot& spot, const Terms&) {
                const Term element = inside(spot, {builder_.constant(kernel_key_.operands[i].type, 0)},
                                            [&] { return Terms{load_at(i, spot.positions[i])}; })[0];
                builder_.store_shared(tiles_[i], first + spot.column, element);
                return Terms{};
            });
        });
    }
    if (!builder_.kernel().shared.empty()) builder_.barrier();
}

void LoopWriter::for_band(Term count, const std::function<void(Term)>& body) const {
    const int bands = kernel_key_.bands;
    const Term band = bands == 1 ? Term{} : wide(builder_.lane() / kernel_key_.lanes);
    // All bands turn equally often: PoCL miscompiles a loop that they leave apart, in a kernel with a barrier.
    builder_.loop(band ? (count + (bands - 1)) / bands : count, {}, [&](Term k, const Terms&) {
        const Term line = band ? k * bands + band : k;
        return inside({.is_inside = band ? line < count : Term{}}, {}, [&] {
            body(line);
            return Terms{};
        });
    });
}

void LoopWriter::for_lines(const std::function<void(const Spot&)>& body) const {
    for_band(line_count_, [&](Term line) { body({moved(start_, lines_, line), convert(Type::Int32, line)}); });
}

Terms LoopWriter::for_rows(const Spot& from, const Terms& initial, const Body& body) const {
    const Term first = convert(Type::Int32, setting(Setting::GridRank)) + static_cast<int>(Record::Grid);
    const Terms zeros(operands_, builder_.integer(0, Type::Int64));
    return builder_.loop(setting(Setting::Planes), initial, [&](Term plane, const Terms& before) {
        // Kept apart from the positions, which may differ by lane.
        const Terms offsets = located(zeros, plane, first, setting(Setting::PlaneRank));
        return builder_.loop(rows_[0], before, [&](Term row, const Terms& carried) {
            Spot spot = from;
            const Terms all = moved(offsets, rows_, row);
            for (int i = 0; i < operands_; ++i) spot.positions[i] = spot.positions[i] + all[i];
            return body(spot, carried);
        });
    });
}

Spot LoopWriter::at_column(Spot from, const Terms& axis, Term column) const {
    for (int i = 0; i < operands_; ++i) {
        const KernelKey::Stride known = kernel_key_.operands[i].stride;
        if (known == KernelKey::Stride::Zero) continue;
        const Term stride = known == KernelKey::Stride::Any
                                ? axis[i + 1]
                                : builder_.integer(known == KernelKey::Stride::Forward ? 1 : -1, Type::Int64);
        from.positions[i] = (from.positions[i] + column * stride) + wide(lane_) * stride;
    }
    from.column = convert(Type::Int32, column) + lane_;
    return from;
}

Terms LoopWriter::for_columns(const Spot& from, const Terms& initial, const Body& body) const {
    return for_lanes(from, columns_, column_count_, initial, body);
}

Terms LoopWriter::for_column_runs(const Spot& from, const Terms& initial, const RunBody& body) const {
    const int width = kernel_key_.lanes * kernel_key_.lane_elements;
    return builder_.loop((column_count_ + (width - 1)) / width, initial, [&](Term step, const Terms& carried) {
        std::vector<Spot> spots;
        for (int k = 0; k < kernel_key_.lane_elements; ++k) {
            Spot& spot = spots.emplace_back(at_column(from, columns_, step * width + k * kernel_key_.lanes));
            spot.is_inside = spot.column < convert(Type::Int32, column_count_);
        }
        return body(spots, carried);
    });
}

Terms LoopWriter::for_lanes(const Spot& from, const Terms& axis, Term count, const Terms& initial,
                            const Body& body) const {
    const int lanes = kernel_key_.lanes;
    const bool masks_all = lanes > 1 && !kernel_key_.is_vector;
    const Term steps = apply(Op::ShiftRight, {count + (masks_all ? lanes - 1 : 0), std::countr_zero<unsigned>(lanes)});
    const auto step_at = [&](Term step, bool is_masked, const Terms& carried) {
        Spot spot = at_column(from, axis, step * lanes);
        if (is_masked) spot.is_inside = spot.column < convert(Type::Int32, count);
        return body(spot, carried);
    };
    Terms after = builder_.loop(steps, initial,
                                [&](Term step, const Terms& carried) { return step_at(step, masks_all, carried); });
    if (lanes == 1 || masks_all) return after;
    return builder_.when(steps * lanes < count, after, [&] { return step_at(steps, true, after); });
}

Terms LoopWriter::inside(const Spot& spot, const Terms& otherwise, const std::function<Terms()>& body) const {
    return spot.is_inside ? builder_.when(spot.is_inside, otherwise, body) : body();
}

void LoopWriter::prefetch(int operand, Term position) const {
    const KernelKey::Access& access = kernel_key_.operands[operand];
    if (access.stride == KernelKey::Stride::Forward || access.stride == KernelKey::Stride::Backward)
        builder_.prefetch(access.slot, position + ahead_[operand + 1]);
}

Term LoopWriter::load_at(int operand, Term position) const {
    prefetch(operand, position);
    const KernelKey::Access& access = kernel_key_.operands[operand];
    const Term stored = builder_.load(access.slot, position);
    if (!access.is_swapped) return stored;
    return is_real(access.type) ? bitcast(access.type, swapped(stored)) : swapped(stored);
}

Term LoopWriter::load(const Spot& spot, int operand) const {
    if (!kernel_key_.operands[operand].is_tiled) return load_at(operand, spot.positions[operand]);
    return builder_.load_shared(tiles_[operand], spot.column * tile_pitch() + spot.line);
}

void LoopWriter::store(const Spot& spot, int operand, Term value) const {
    prefetch(operand, spot.positions[operand]);
    builder_.store(kernel_key_.operands[operand].slot, spot.positions[operand], value);
}

Term LoopWriter::formula(const Spot& spot) const {
    Terms stack;
    int next = FirstInput;
    for (const Step step : kernel_key_.steps) {
        if (step.op == Op::Load) {
            int leaf = next;
            while (kernel_key_.operands[leaf].is_list) ++leaf;
            Spot listed = spot;
            for (; next < leaf; ++next) listed.positions[leaf] = listed.positions[leaf] + load(spot, next);
            stack.push_back(load(listed, next++));
        } else if (step.op == Op::Convert || step.op == Op::Negate) {
            stack.back() = builder_.add(step.op, step.type, {stack.back()});
        } else {
            const Term right = stack.back();
            stack.pop_back();
            stack.back() = apply(step.op, {stack.back(), right});
        }
    }
    return stack.back();
}

}  // namespace concord::arrays
