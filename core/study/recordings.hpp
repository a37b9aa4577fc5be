// What a network's monitors have recorded. It goes to disk as it comes, time-major, so memory does not grow with a run.
#pragma once

#include "core/base/files.hpp"
#include "core/network/run/simulation.hpp"

namespace concord::study {

class Recordings {
public:
    /// They take their room in `folder`, without a name. These throw ComputeError when the disk is full.
    Recordings(std::shared_ptr<const network::Network> network, const std::filesystem::path& folder);

    int channels() const { return static_cast<int>(spools_.size()); }
    void append(int channel, std::string_view records);
    std::size_t bytes(int channel) const;
    void read(int channel, const Sink& sink) const;

    /// A view of all so far, which later records leave as it is. `ticks` are the simulation's.
    /// Spikes: (count, 2), each a time and an index. A rate: (steps,). A variable: (recorded indices, times).
    arrays::Array view(int channel, const std::vector<int>& ticks) const;

    /// With `is_final`, the files may be the recordings themselves, to which nothing must then be added.
    void add_files(FileBatch& batch, const std::filesystem::path& folder, const std::vector<int>& ticks, bool is_final);

private:
    const network::Monitor& monitor_of(int channel) const;
    arrays::Shape shape(int channel, const std::vector<int>& ticks) const;
    void write_table(int channel, const Sink& sink) const;

    std::shared_ptr<const network::Network> network_;
    std::vector<std::unique_ptr<Spool>> spools_;
};

}  // namespace concord::study
