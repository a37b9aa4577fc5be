// The launches that carry out each kind of operation, which is named by its place in the schedule.
#pragma once

#include "core/network/run/spike_queue.hpp"

namespace concord::network {

Stage each_stage(Store& store, const SpikeQueues& queues, int operation);
Stage shared_stage(Store& store, int operation);
Stage generate_stage(Store& store, const SpikeQueue& queue, int operation);
Stage reset_stage(Store& store, const SpikeQueue& queue, int operation);
Stage sum_stage(Store& store, int operation);
/// Each of the monitor's channels has an output, with a row for each turn.
Stage record_stage(Store& store, int operation, std::span<Buffer* const> outputs);

/// Spikes act in Brian's order on every device: the oldest first, then by neuron, then by synapse.
std::vector<Stage> pathway_stages(Store& store, const SpikeQueue& queue, int operation);

Stage show_stage(Store& store, int operation);
Stage remember_stage(Store& store, int operation);
std::vector<Stage> summary_stages(Store& store, int operation);
std::vector<Stage> delivery_stages(Store& store, int operation);
std::vector<Stage> learning_stages(Store& store, int operation);

}  // namespace concord::network
