#include "core/study/network/checkpoint.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstring>

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/study/task/checkpoint_file.hpp"
#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

using network::Network;

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr std::string_view signature = checkpoint_signature;
constexpr int checkpoint_format = 1;
constexpr std::size_t hash_size = 16;
constexpr std::size_t header_limit = 1 << 24;
constexpr std::size_t part_size = 1 << 24;
constexpr const char* damaged = "the checkpoint is damaged or cut short; use another copy, or run from the start";

class Hash {
public:
    Hash() { XXH3_64bits_reset(state_.get()); }
    void add(std::string_view bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }
    std::string text() const { return fmt::format("{:016x}", XXH3_64bits_digest(state_.get())); }

private:
    std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

/// Without holding all of a large file in memory.
void read_in_parts(const Pages& pages, std::string_view bytes, const Sink& sink) {
    for (std::size_t start = 0; start < bytes.size(); start += part_size) {
        sink(bytes.substr(start, part_size));
        pages.evict();
    }
}

std::string values_name(const network::Model& model, std::size_t variable) {
    return fmt::format("values {} {}", model.populations[model.variables[variable].population].name,
                       model.variables[variable].name);
}

std::string records_name(std::size_t channel) {
    return fmt::format("records {}", channel);
}

/// Files hold synapses by number, which unlike a slot is the same in every version.
int position_in_file(const Network& network, std::size_t variable, int element) {
    const network::Variable& about = network.model->variables[variable];
    return about.is_shared ? 0 : network.number_of(about.population, element);
}

std::vector<std::uint64_t> digests_of(const Network& network) {
    std::vector<std::uint64_t> digests;
    for (std::size_t k = 0; k < network.wirings.size(); ++k) {
        if (network.model->populations[k].is_synapses()) digests.push_back(network.wirings[k].digest);
    }
    return digests;
}

struct Section {
    std::string name;
    std::size_t bytes;
    std::function<void(const Sink&)> write;
};

std::vector<Section> sections_of(const Network& network, const network::State& state, const Recordings& recordings) {
    const network::Model& model = *network.model;
    std::vector<Section> sections;
    for (std::size_t k = 0; k < model.variables.size(); ++k) {
        if (!model.variables[k].changes) continue;
        sections.push_back({values_name(model, k), state.values[k].size() * sizeof(double), [&, k](const Sink& sink) {
                                std::vector<double> values(state.values[k].size());
                                for (int at = 0; at < std::ssize(values); ++at)
                                    values[position_in_file(network, k, at)] = state.values[k][at];
                                sink(as_chars(values));
                            }});
    }
    for (std::size_t k = 0; k < model.populations.size(); ++k) {
        if (!model.populations[k].spikes) continue;
        sections.push_back({"recent " + model.populations[k].name, state.recent[k].size() * 2 * sizeof(double),
                            [&, k](const Sink& sink) {
                                std::vector<double> pairs;
                                for (const auto [step, index] : state.recent[k])
                                    pairs.insert(pairs.end(), {1.0 * step, 1.0 * index});
                                sink(as_chars(pairs));
                            }});
    }
    for (int k = 0; k < std::ssize(model.channels); ++k)
        sections.push_back(
            {records_name(k), recordings.bytes(k), [&, k](const Sink& sink) { recordings.read(k, sink); }});
    return sections;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Fingerprint& fingerprint, const Network& network,
                      const Progress& progress, const Recordings& recordings) {
    const std::vector<Section> sections = sections_of(network, progress.state, recordings);
    Json header{{"version", CONCORD_VERSION},     {"ticks", progress.state.ticks}, {"distrust", progress.distrust},
                {"wirings", digests_of(network)}, {"tables", Json::array()},       {"sections", Json::array()}};
    for (const auto& [table, hash] : fingerprint) header["tables"].push_back(Json::array({table, hash}));
    for (const Section& section : sections) header["sections"].push_back(Json::array({section.name, section.bytes}));
    FileBatch batch;
    batch.add_streamed(path, [&](const Sink& file) {
        Hash hash;
        const Sink sink = [&](std::string_view bytes) {
            hash.add(bytes);
            file(bytes);
        };
        sink(fmt::format("{}{}\n{}\n", signature, checkpoint_format,
                         header.dump(-1, ' ', false, Json::error_handler_t::replace)));
        for (const Section& section : sections) section.write(sink);
        file(hash.text());
    });
    batch.commit();
}

std::optional<std::filesystem::path> keep_other_checkpoint(const std::filesystem::path& path,
                                                           const Fingerprint& fingerprint, int step) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) || std::filesystem::is_empty(path, error)) return std::nullopt;
    try {
        const std::shared_ptr<const Pages> pages = map_file(path);
        std::string_view rest = as_chars(pages->bytes()).substr(0, header_limit);
        rest.remove_prefix(rest.find('\n') + 1);
        const Json header = io::parse_json(rest.substr(0, rest.find('\n')));
        Fingerprint stored;
        for (const Json& table : header.at("tables")) stored.emplace_back(table.at(0), table.at(1));
        if (header.at("ticks").at(0) <= step && describe_change(stored, fingerprint).empty()) return std::nullopt;
    } catch (const Json::exception&) {
        // It may be a later release's.
    }
    const std::filesystem::path target = write_target(path);
    std::filesystem::path aside;
    for (int number = 1; aside.empty() || std::filesystem::exists(aside, error); ++number)
        aside = fmt::format("{}.{}", target.string(), number);
    std::filesystem::rename(target, aside, error);
    if (error) fail_to_write(aside, error.message());
    return aside;
}

Checkpoint::Checkpoint(const std::filesystem::path& path, const Fingerprint& fingerprint)
    : path_(path), pages_(map_file(path)) {
    std::string_view rest = as_chars(pages_->bytes());
    if (!rest.starts_with(signature)) fail("this is not a checkpoint; --checkpoint FILE writes one");
    const std::string first_line = fmt::format("{}{}\n", signature, checkpoint_format);
    if (rest.size() < first_line.size() + hash_size) fail(damaged);
    if (!rest.starts_with(first_line))
        throw other_format({path.string()}, "checkpoint", split(rest.substr(signature.size(), 12), "\n")[0],
                           checkpoint_format);
    Hash hash;
    read_in_parts(*pages_, rest.substr(0, rest.size() - hash_size), [&](std::string_view part) { hash.add(part); });
    if (!rest.ends_with(hash.text())) fail(damaged);
    rest = rest.substr(first_line.size(), rest.size() - first_line.size() - hash_size);

    const std::size_t header_end = rest.substr(0, header_limit).find('\n');
    if (header_end == std::string_view::npos) fail(damaged);
    Fingerprint stored;
    try {
        const Json header = io::parse_json(rest.substr(0, header_end));
        rest.remove_prefix(header_end + 1);
        for (const Json& ticks : header.at("ticks")) {
            if (io::natural_number(ticks) > network::step_limit) fail(damaged);
            ticks_.push_back(ticks);
        }
        for (const Json& digest : header.at("wirings")) digests_.push_back(io::natural_number(digest));
        header.at("distrust").get_to(distrust_);
        for (const Json& table : header.at("tables")) stored.emplace_back(table.at(0), table.at(1));
        for (const Json& section : header.at("sections")) {
            const std::size_t bytes = io::natural_number(section.at(1));
            if (bytes > rest.size() || bytes % sizeof(double) != 0) fail(damaged);
            sections_[section.at(0)] = rest.substr(0, bytes);
            rest.remove_prefix(bytes);
        }
    } catch (const Json::exception&) {
        fail(damaged);
    }
    if (const std::string change = describe_change(stored, fingerprint); !change.empty())
        fail(
            fmt::format("this checkpoint is of another network: {}. Only the duration may differ; undo the change, or "
                        "run from the start",
                        change));
}

void Checkpoint::fail(const std::string& cause) const {
    throw InputError({path_.string()}, cause);
}

std::vector<double> Checkpoint::section(const std::string& name, std::optional<std::size_t> size) const {
    const auto found = sections_.find(name);
    if (found == sections_.end() || (size && found->second.size() != *size * sizeof(double))) fail(damaged);
    std::vector<double> values(found->second.size() / sizeof(double));
    if (!values.empty()) std::memcpy(values.data(), found->second.data(), found->second.size());
    return values;
}

std::vector<network::Spike> Checkpoint::recent(const Network& network, int group) const {
    const std::vector<double> pairs = section("recent " + network.model->populations[group].name);
    std::vector<network::Spike> spikes;
    for (std::size_t k = 0; k + 1 < pairs.size(); k += 2) {
        const bool is_possible =
            pairs[k] >= 0 && pairs[k] < ticks_[0] && pairs[k + 1] >= 0 && pairs[k + 1] < network.sizes[group];
        if (!is_possible) fail(damaged);
        const network::Spike spike{static_cast<int>(pairs[k]), static_cast<int>(pairs[k + 1])};
        if (!spikes.empty() && spikes.back() >= spike) fail(damaged);
        spikes.push_back(spike);
    }
    return spikes;
}

Progress Checkpoint::progress(const Network& network) const {
    const network::Model& model = *network.model;
    if (digests_ != digests_of(network))
        fail("this checkpoint has other synapses than the study makes here; run from the start");
    if (ticks_.size() != model.clocks.size()) fail(damaged);
    for (int clock = 0; clock < std::ssize(ticks_); ++clock) {
        if (ticks_[clock] <= model.ticks(clock)) continue;
        fail(fmt::format("this checkpoint is at {:.9g} s, past the study's duration of {:.9g} s; lengthen the duration",
                         ticks_[0] * model.dt(), model.duration));
    }
    network::State state{ticks_, network::Values(model.variables.size())};
    for (std::size_t k = 0; k < model.variables.size(); ++k) {
        if (!model.variables[k].changes) continue;
        const std::vector<double> values = section(values_name(model, k), network.size_of(model.variables[k]));
        state.values[k].resize(values.size());
        for (int at = 0; at < std::ssize(values); ++at) state.values[k][at] = values[position_in_file(network, k, at)];
    }
    for (int k = 0; k < std::ssize(model.populations); ++k)
        state.recent.push_back(model.populations[k].spikes ? recent(network, k) : std::vector<network::Spike>{});
    for (int k = 0; k < std::ssize(model.channels); ++k) {
        const network::Monitor& monitor = model.monitors[model.channels[k].monitor];
        const auto found = sections_.find(records_name(k));
        const std::size_t record_bytes = record_size(network, k) * sizeof(double);
        if (found == sections_.end()) fail(damaged);
        const std::size_t records =
            monitor.kind == network::MonitorKind::Spikes ? found->second.size() / record_bytes : ticks_[monitor.clock];
        if (found->second.size() != records * record_bytes) fail(damaged);
    }
    return {std::move(state), distrust_};
}

void Checkpoint::replay(Recordings& recordings) const {
    for (int channel = 0; channel < recordings.channels(); ++channel)
        read_in_parts(*pages_, sections_.at(records_name(channel)),
                      [&](std::string_view part) { recordings.append(channel, part); });
}

}  // namespace concord::study
