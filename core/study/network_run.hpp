// A network study under way: the one door for the window and the command line.
#pragma once

#include "core/study/checkpoint.hpp"
#include "core/study/compute.hpp"
#include "core/study/layer_results.hpp"
#include "core/verify/network_spot_check.hpp"

namespace concord::study {

class NetworkRun {
public:
    /// Makes the network and compiles it. The recordings take their room in `folder`. `resumed` names a checkpoint, or
    /// is empty. Throws InputError, ComputeError or Stopped. The target's devices outlive it.
    NetworkRun(const Study& study, const Target& target, const std::filesystem::path& folder,
               const std::filesystem::path& resumed = {}, const Control& control = {});

    /// Runs for some hundredths of a second. Throws ComputeError when a variable turns NaN or the disk is full.
    void advance();
    bool is_finished() const { return simulation_->is_finished(); }
    /// In seconds.
    double time() const;
    double part_done() const;
    /// Checks what has been computed so far. It is for the end, or a pause.
    void conclude();

    const network::Network& network() const { return *network_; }
    const std::shared_ptr<const network::Network>& shared_network() const { return network_; }
    /// See Recordings::view.
    arrays::Array recorded(int channel) const { return recordings_->view(channel); }
    LayerValues layer_values(bool with_weights) { return LayerValues::of(*simulation_, with_weights); }
    RunRecord record() const;
    double build_seconds() const { return build_seconds_; }

    /// See study::keep_other_checkpoint.
    std::optional<std::filesystem::path> keep_other_checkpoint(const std::filesystem::path& path) const;
    void save_checkpoint(const std::filesystem::path& path);
    /// The files of monitors, layers and weights, and run.json: all or none. After `is_final` it must not advance.
    /// `fitted` is the fit that gave the constants, if one did.
    /// Gives any warning of stale files.
    std::vector<std::string> write_results(const std::filesystem::path& folder, Timing timing, bool is_final,
                                           const Results* fitted = nullptr);

private:
    void run_batch();
    std::string distrust() const;

    Study study_;
    std::shared_ptr<const network::Network> network_;
    std::optional<network::Simulation> simulation_;
    std::optional<verify::NetworkSpotCheck> spot_check_;
    std::optional<Recordings> recordings_;
    RunRecord record_;
    /// From a checkpoint.
    std::string earlier_distrust_;
    /// About the state at the last `conclude`.
    std::vector<std::string> doubts_;
    /// Why it cannot go on.
    std::string failure_;
    double build_seconds_ = 0;
    double write_seconds_ = 0;
    int batch_steps_ = 1;
};

}  // namespace concord::study
