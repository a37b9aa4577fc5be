#include "core/network/manycore/fusion.hpp"

#include <algorithm>

#include "core/network/kernels/layer_writer.hpp"

namespace concord::network {
namespace {

class Fusion {
public:
    /// It has a buffer of numbers of its own, which takes the first place.
    Fusion(Store& store, int lanes) : builder(lanes), buffers_{&store.blank(kernel::Type::Int32, 1)} {
        builder.buffer(kernel::Type::Int32);
    }

    int use(Buffer* buffer) {
        const auto place = static_cast<int>(std::ranges::find(buffers_, buffer) - buffers_.begin());
        if (place < std::ssize(buffers_)) return place;
        buffers_.push_back(buffer);
        return builder.buffer(buffer->type());
    }

    Term number(std::size_t value) {
        numbers_.push_back(static_cast<int>(checked_size(static_cast<double>(value))));
        return builder.load(0, static_cast<int>(numbers_.size()) - 1);
    }

    void embed(const Stage& stage, kernel::Builder::Placement placement) {
        for (Buffer* buffer : stage.buffers) placement.buffers.push_back(use(buffer));
        builder.embed(stage.kernel, placement);
    }

    /// Runs a stage with blocks of one, if it has a block of this number.
    void run_item(const Stage& stage, Term item, Term turn) {
        builder.when(is_within(item, number(stage.blocks)), {}, [&] {
            embed(stage, {.block = item, .lane = builder.integer(0), .turn = turn});
            return Terms{};
        });
    }

    Stage finish(std::size_t blocks) {
        if (!numbers_.empty()) buffers_[0]->assign(numbers_);
        return {builder.kernel(), blocks, buffers_};
    }

    kernel::Builder builder;

private:
    std::vector<Buffer*> buffers_;
    std::vector<int> numbers_;
};

}  // namespace

Stage fuse_at_outlet(Store& store, const Chain& chain) {
    const Stage& first = *chain[0];
    Fusion fusion(store, first.kernel.block_size);
    const Term turn = fusion.builder.turn();
    const auto after = [&](kernel::Value value, const Terms& terms) {
        if (!first.outlet || value != first.outlet->after) return;
        for (const Stage* stage : std::span(chain).subspan(1))
            fusion.run_item(*stage, terms[first.outlet->neuron], turn);
    };
    fusion.embed(first, {.block = fusion.builder.block(), .lane = fusion.builder.lane(), .turn = turn, .after = after});
    return fusion.finish(first.blocks);
}

Stage fuse_side_by_side(Store& store, const std::vector<Chain>& chains) {
    Fusion fusion(store, 1);
    // No warp is shared by two chains.
    const int granule = store.tuning().shape.block_sizes[0];
    std::size_t first = 0;
    for (const Chain& chain : chains) {
        first = arrays::divide_up(static_cast<std::int64_t>(first), granule) * granule;
        const Term item = fusion.builder.block() - fusion.number(first);
        for (const Stage* stage : chain) fusion.run_item(*stage, item, fusion.builder.turn());
        first += std::ranges::max(chain, {}, &Stage::blocks)->blocks;
    }
    return fusion.finish(first);
}

Stage fuse_in_loop(Store& store, const Stages& launches, Buffer& orders, int orders_in_launch) {
    const int lanes = store.tuning().shape.group_size;
    Fusion fusion(store, lanes);
    kernel::Builder& builder = fusion.builder;
    const int list = fusion.use(&orders);
    const Term count = minimum(builder.load(list, 0) - builder.turn(), fusion.number(orders_in_launch));
    builder.loop(count, {}, [&](Term k, const Terms&) {
        const Term launch = builder.load(list, (builder.turn() + k) * 2 + 1);
        const Term turn = builder.load(list, (builder.turn() + k) * 2 + 2);
        for (int number = 0; number < std::ssize(launches); ++number) {
            const Term rounds = fusion.number(pieces(static_cast<std::int64_t>(launches[number].blocks), lanes));
            builder.loop(select(equal(launch, number), rounds, 0), {}, [&](Term round, const Terms&) {
                fusion.run_item(launches[number], round * lanes + builder.lane(), turn);
                return Terms{};
            });
        }
        builder.buffer_barrier();
        return Terms{};
    });
    return fusion.finish(1);
}

}  // namespace concord::network
