#include "core/io/nxcansas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/io/hdf5/in_child.hpp"
#include "core/io/hdf5/node.hpp"
#include "core/io/units.hpp"

namespace concord::io {
namespace {

using hdf5::Node;

std::string first_attribute(const Node& node, std::initializer_list<const char*> names, std::string otherwise = {}) {
    for (const char* name : names) {
        if (std::string found = node.attribute(name); !found.empty()) return found;
    }
    return otherwise;
}

/// Reads one group of class SASdata.
class EntryReader {
public:
    EntryReader(Node group, const std::string& file) : group_(std::move(group)), file_(file) {}

    void read(Measurement& data) {
        const Node signal = require(first_attribute(group_, {"signal"}, "I"));
        data.intensity = in_intensity_unit(signal.numbers(), unit_of(signal));
        points_ = data.intensity.size();
        const std::string errors = first_attribute(signal, {"uncertainties", "uncertainty"}, "Idev");
        if (const auto found = group_.find(errors))
            data.error = in_intensity_unit(fitting(*found, errors), unit_of(*found, unit_of(signal)));
        if (group_.find("Qx") && group_.find("Qy")) {
            data.qx = q_values("Qx");
            data.qy = q_values("Qy");
        } else {
            read_q(signal, data);
        }
        if (const std::string mask = group_.attribute("mask"); const auto found = group_.find(mask))
            apply_mask(data, fitting(*found, mask));
    }

private:
    static std::string unit_of(const Node& node, std::string otherwise = {}) {
        return first_attribute(node, {"units", "unit"}, std::move(otherwise));
    }

    static std::vector<double> in_intensity_unit(std::vector<double> values, const std::string& unit) {
        const double factor = intensity_factor(unit);
        for (double& value : values) value *= factor;
        return values;
    }

    std::vector<double> in_q_unit(std::vector<double> values, const std::string& unit) const {
        const double length = length_of_q_unit(unit, {file_});
        for (double& value : values) value /= length;
        return values;
    }

    Node require(const std::string& name) const {
        if (const std::optional<Node> found = group_.find(name)) return *found;
        throw InputError({file_}, fmt::format("this entry has no array '{}'; pick another entry", excerpt(name)));
    }

    std::vector<double> fitting(const Node& node, const std::string& name) const {
        std::vector<double> values = node.numbers();
        if (values.size() == points_) return values;
        throw InputError({file_}, fmt::format("'{}' has {} values, but there are {} intensities; they must pair up",
                                              excerpt(name), values.size(), points_));
    }

    std::vector<double> q_values(const std::string& name, const std::string& usual_unit = {}) const {
        const Node node = require(name);
        return in_q_unit(fitting(node, name), unit_of(node, usual_unit));
    }

    void read_q(const Node& signal, Measurement& data) const {
        const Node q = require("Q");
        const std::vector<std::size_t> shape = q.shape();
        const std::vector<std::size_t> sides = signal.shape();
        if (shape.size() > 1 && (shape[0] == 2 || shape[0] == 3) &&
            std::vector(shape.begin() + 1, shape.end()) == sides) {
            const std::vector<double> all = in_q_unit(q.numbers(), unit_of(q));
            const auto count = static_cast<std::ptrdiff_t>(points_);
            data.qx.assign(all.begin(), all.begin() + count);
            data.qy.assign(all.begin() + count, all.begin() + 2 * count);
            return;
        }
        if (std::count_if(sides.begin(), sides.end(), [](std::size_t side) { return side > 1; }) > 1)
            throw InputError({file_},
                             "this entry is neither one curve nor an image with Qx and Qy; pick another entry");
        data.q = q_values("Q");
        const std::string names = first_attribute(q, {"resolutions", "resolution"}, "Qdev");
        for (const std::string_view word : split(names, ",: ")) {
            const std::string name(word);
            if (!group_.find(name)) continue;
            (name == "dQl" ? data.slit_length : (name == "dQw" ? data.slit_width : data.dq)) =
                q_values(name, unit_of(q));
        }
    }

    Node group_;
    const std::string& file_;
    std::size_t points_ = 0;
};

void write_data(const Node& group, const Measurement& data) {
    const bool is_2d = data.q.empty();
    group.with("NX_class", {"NXdata"}).with("canSAS_class", {"SASdata"}).with("signal", {"I"});
    group.with("I_axes", {is_2d ? "Qx,Qy" : "Q"}).with_number("Q_indices", 0);
    const auto add = [&](const std::string& name, const std::vector<double>& values, const std::string& unit = "1/A") {
        return group.add_numbers(name, values).with("units", {unit});
    };
    const Node intensity = add("I", data.intensity, "1/cm");
    if (!data.error.empty()) {
        intensity.with("uncertainties", {"Idev"});
        add("Idev", data.error, "1/cm");
    }
    if (is_2d) {
        add("Qx", data.qx);
        add("Qy", data.qy);
        return;
    }
    const Node q = add("Q", data.q);
    if (!data.dq.empty()) {
        q.with("resolutions", {"Qdev"});
        add("Qdev", data.dq);
    } else if (!data.slit_length.empty()) {
        q.with("resolutions", {"dQl", "dQw"});
        add("dQl", data.slit_length);
        add("dQw", data.slit_width);
    }
}

Measurement read_entry(std::string_view bytes, const std::string& file, std::size_t entry) {
    const Node root = Node::open_file(bytes, file);
    std::vector<std::string> entries = root.groups();
    std::erase_if(entries, [&](const std::string& path) {
        const std::optional<Node> group = root.find(path);
        return !group || first_attribute(*group, {"canSAS_class", "NX_class"}) != "SASdata";
    });
    if (entries.empty()) {
        throw InputError({file},
                         "this is HDF5 but not NXcanSAS: no group has the class SASdata; raw instrument data "
                         "must be reduced first");
    }
    Measurement data{.entries = entries.size()};
    if (entry >= entries.size()) return data;
    const std::string& path = entries[entry];
    if (const auto title = root.find(path.substr(0, path.rfind('/') + 1) + "title")) data.title = title->text();
    if (const auto group = root.find(path)) EntryReader(*group, file).read(data);
    return data;
}

}  // namespace

Measurement read_nxcansas(std::string_view bytes, const std::string& file, std::size_t entry) {
    return hdf5::read_in_child([&] { return read_entry(bytes, file, entry); }, file);
}

std::string to_nxcansas(const Measurement& measurement, const std::string& file) {
    if (!measurement.z.empty()) throw InputError({file}, "NXcanSAS has no place for SESANS; end the name in .csv");
    const Node root = Node::create_file(file);
    root.with("default", {"sasentry01"}).with("creator", {"Concord " CONCORD_VERSION});
    const Node entry = root.add_group("sasentry01");
    entry.with("NX_class", {"NXentry"}).with("canSAS_class", {"SASentry"}).with("version", {"1.1"});
    entry.with("default", {"sasdata01"}).add_text("definition", "NXcanSAS");
    entry.add_text("title", measurement.title);
    entry.add_text("run", "");
    write_data(entry.add_group("sasdata01"), measurement);
    return root.file_bytes();
}

}  // namespace concord::io
