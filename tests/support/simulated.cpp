#include "tests/support/simulated.hpp"

#include "tests/support/on_devices.hpp"
#include "tests/support/studies.hpp"

namespace concord::test {

study::NetworkStudy network_study(const std::string& duration, const std::string& tables) {
    return parse_network("format = 1\nkind = 'network'\n[run]\nduration = '" + duration + "'\n" + tables, "n.toml");
}

std::shared_ptr<const network::Network> built(const study::NetworkStudy& study) {
    return network::build(network::compile(study.description), usable_memory());
}

Simulated::Simulated(const study::NetworkStudy& study, device::Device& device, device::Precision precision,
                     std::optional<network::Tuning> tuning)
    : network(built(study)) {
    const network::Model& model = *network->model;
    fault = network::Simulation(network, device, precision, tuning)
                .run_until(network::step_limit, [&](int channel, std::span<const double> more) {
                    const std::string& variable = model.channels[channel].variable;
                    const std::string name =
                        model.monitors[model.channels[channel].monitor].name + (variable.empty() ? "" : "." + variable);
                    records[name].insert(records[name].end(), more.begin(), more.end());
                    sizes_[name] = record_size(*network, channel);
                });
}

Simulated::Simulated(const study::NetworkStudy& study)
    : Simulated(study, shared_device("cpu"), device::Precision::Double) {}

std::vector<std::vector<double>> Simulated::rows(const std::string& channel) const {
    const std::vector<double>& all = records.at(channel);
    std::vector<std::vector<double>> found;
    for (auto row = all.begin(); row != all.end(); row += sizes_.at(channel))
        found.emplace_back(row, row + sizes_.at(channel));
    return found;
}

std::vector<std::pair<int, int>> Simulated::spikes(const std::string& monitor) const {
    std::vector<std::pair<int, int>> found;
    for (const std::vector<double>& spike : rows(monitor))
        found.emplace_back(std::lround(spike[0] / network->model->dt()), std::lround(spike[1]));
    return found;
}

}  // namespace concord::test
