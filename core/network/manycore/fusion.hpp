// Joins the kernels of several stages into one.
#pragma once

#include "core/network/kernels/writer.hpp"

namespace concord::network {

/// Stages that one work item runs, one after another, for the element of its own number. Where the first has an outlet,
/// the others run there.
using Chain = std::vector<const Stage*>;

/// These give a stage of which only the kernel, the blocks and the buffers are set.
Stage fuse_at_outlet(Store& store, const Chain& chain);
/// Each chain has work items of its own. All the stages have blocks of one.
Stage fuse_side_by_side(Store& store, const std::vector<Chain>& chains);
/// See Plan::Looping. All the launches have blocks of one.
Stage fuse_in_loop(Store& store, const Stages& launches, Buffer& orders, int orders_in_launch);

}  // namespace concord::network
