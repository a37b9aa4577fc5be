// Runs a network that is written as a study, and gives what its monitors recorded.
#pragma once

#include "core/network/run/simulation.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {

/// `tables` follow the [run] table, and so may start with more of its keys.
study::NetworkStudy network_study(const std::string& duration, const std::string& tables);

std::shared_ptr<const network::Network> built(const study::NetworkStudy& study);

class Simulated {
public:
    Simulated(const study::NetworkStudy& study, device::Device& device, device::Precision precision,
              std::optional<network::Tuning> tuning = {});
    /// On the CPU, in double precision.
    explicit Simulated(const study::NetworkStudy& study);

    /// A variable of a state monitor, such as "m.v": a row for each time.
    std::vector<std::vector<double>> rows(const std::string& channel) const;
    std::vector<double> last(const std::string& channel) const { return rows(channel).back(); }
    /// Of a spike monitor: the step and the index.
    std::vector<std::pair<int, int>> spikes(const std::string& monitor) const;

    std::shared_ptr<const network::Network> network;
    std::map<std::string, std::vector<double>> records;
    std::optional<network::Fault> fault;

private:
    std::map<std::string, int> sizes_;
};

}  // namespace concord::test
