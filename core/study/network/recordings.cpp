#include "core/study/network/recordings.hpp"

#include <cstring>

#include "core/base/bytes.hpp"
#include "core/base/text.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/io/text/csv.hpp"
#include "core/study/network/network_study.hpp"

namespace concord::study {
namespace {

using network::MonitorKind;

/// Each spool starts with room for a .npy header, which is this long for any table of reals.
constexpr std::size_t header_size = 128;

void write_times(int count, const network::Clock& clock, const Sink& sink) {
    constexpr int at_once = 1 << 16;
    sink(io::npy_header(arrays::Type::Float64, {count}, false));
    for (int first = 0; first < count; first += at_once) {
        std::vector<double> times(std::min(at_once, count - first));
        for (int k = 0; k < std::ssize(times); ++k) times[k] = clock.time_of(first + k);
        sink(as_chars(times));
    }
}

}  // namespace

Recordings::Recordings(std::shared_ptr<const network::Network> network, const std::filesystem::path& folder)
    : network_(std::move(network)),
      is_in_memory_(folder.empty()),
      ticks_(network_->model->clocks.size()),
      bytes_(network_->model->channels.size()) {
    const network::Model& model = *network_->model;
    for (int channel = 0; channel < std::ssize(model.channels); ++channel) {
        const std::vector<std::string> files = monitor_files(model, model.channels[channel].monitor);
        spools_.push_back(
            std::make_unique<Spool>(folder / files[channel - monitor_of(channel).first_channel], is_in_memory_));
        spools_.back()->append(std::string(header_size, ' '));
    }
}

const network::Monitor& Recordings::monitor_of(int channel) const {
    return network_->model->monitors[network_->model->channels[channel].monitor];
}

void Recordings::require_memory(double bytes) {
    // The rest is for the network, and for whoever takes the results.
    static const double limit = static_cast<double>(usable_memory()) / 2;
    if (bytes <= limit) return;
    throw OutOfMemory("the monitors would record over " + describe_bytes(limit) +
                      ", which is half of the memory; record less, or give a folder for the results");
}

void Recordings::append(int channel, std::string_view records) {
    if (is_in_memory_) {
        std::size_t total = records.size();
        for (const std::unique_ptr<Spool>& spool : spools_) total += spool->size();
        require_memory(static_cast<double>(total));
    }
    spools_[channel]->append(records);
}

void Recordings::settle(const std::vector<int>& ticks) {
    ticks_ = ticks;
    for (std::size_t channel = 0; channel < spools_.size(); ++channel)
        bytes_[channel] = spools_[channel]->size() - header_size;
}

void Recordings::read(int channel, const Sink& sink) const {
    std::size_t left = bytes_[channel];
    spools_[channel]->read(header_size, [&](std::string_view part) {
        sink(part.substr(0, left));
        left -= std::min(left, part.size());
    });
}

arrays::Shape Recordings::shape(int channel) const {
    const network::Monitor& monitor = monitor_of(channel);
    if (monitor.kind == MonitorKind::Spikes)
        return {static_cast<arrays::Index>(bytes(channel) / (2 * sizeof(double))), 2};
    if (monitor.kind == MonitorKind::Rate) return {ticks_[0]};
    return {record_size(*network_, channel), ticks_[monitor.clock]};
}

arrays::Array Recordings::view(int channel) const {
    const std::shared_ptr<const Pages> pages = spools_[channel]->pages();
    const arrays::Shape found = shape(channel);
    const bool is_state = monitor_of(channel).kind == MonitorKind::State;
    return {.layout = is_state ? arrays::Layout::dense(found, arrays::reversed_axes(2)) : arrays::Layout::dense(found),
            .bytes = pages->bytes().subspan(header_size),
            .pages = pages};
}

void Recordings::write_table(int channel, const Sink& sink) const {
    const bool is_rate = monitor_of(channel).kind == MonitorKind::Rate;
    sink(is_rate ? "t,rate\n" : "t,i\n");
    int step = 0;
    std::vector<double> values;
    std::string text;
    read(channel, [&](std::string_view part) {
        values.resize(part.size() / sizeof(double));
        std::memcpy(values.data(), part.data(), part.size());
        text.clear();
        for (std::size_t k = 0; k < values.size(); ++k) {
            io::append_cell(text, is_rate ? step++ * network_->model->dt() : values[k++], ',');
            if (is_rate) {
                io::append_cell(text, values[k], '\n');
            } else {
                text += std::to_string(static_cast<int>(values[k])) + '\n';
            }
        }
        sink(text);
    });
}

void Recordings::add_files(FileBatch& batch, const std::filesystem::path& folder, bool is_final) {
    const network::Model& model = *network_->model;
    for (int number = 0; number < std::ssize(model.monitors); ++number) {
        const network::Monitor& monitor = model.monitors[number];
        const std::vector<std::string> files = monitor_files(model, number);
        batch.add_streamed(folder / files.back(), [&](const Sink& sink) {
            if (monitor.kind != MonitorKind::State) return write_table(monitor.first_channel, sink);
            write_times(ticks_[monitor.clock], model.clocks[monitor.clock], sink);
        });
        for (int k = 0; k + 1 < std::ssize(files); ++k) {
            Spool& spool = *spools_[monitor.first_channel + k];
            const std::string header = io::npy_header(arrays::Type::Float64, shape(monitor.first_channel + k), true);
            assert(header.size() == header_size);
            if (is_final) {
                spool.overwrite(0, header);
                batch.add(folder / files[k], spool);
                continue;
            }
            batch.add_streamed(folder / files[k], [&](const Sink& sink) {
                sink(header);
                read(monitor.first_channel + k, sink);
            });
        }
    }
}

}  // namespace concord::study
