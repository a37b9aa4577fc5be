#include "core/study/scattering/read_points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace concord::study {
namespace {

constexpr long point_limit = 5'000'000;
constexpr long pixel_limit = 2200;
/// In 1/Å: far beyond any instrument, and small enough that squares of it stay finite.
constexpr double q_limit = 1e6;
/// In Å.
constexpr double spin_echo_limit = 1e9;

std::vector<double> evenly_spaced(double from, double to, long count) {
    std::vector<double> values(count, from);
    for (long i = 1; i < count; ++i)
        values[i] = from + static_cast<double>(i) * ((to - from) / static_cast<double>(count - 1));
    if (count > 1) values.back() = to;
    return values;
}

std::vector<double> read_list(const Field& field, double least, bool is_length = false) {
    const double most = is_length ? spin_echo_limit : q_limit;
    std::vector<double> values = field.numbers();
    if (values.empty()) field.fail("the list is empty; give at least one point");
    for (const double value : values) {
        if (value < least || value > most)
            field.fail(fmt::format("{} is out of range; it must be from {} to {} {}", value, least, most,
                                   is_length ? "Å" : "1/Å"));
    }
    return values;
}

std::vector<double> read_series(const Field& field, bool is_length) {
    if (!field.is_table()) return read_list(field, 0, is_length);
    const double most = is_length ? spin_echo_limit : q_limit;
    field.allow_only({"from", "to", "points", "spacing"});
    const double from = field.require("from").number_from(0, most);
    const double to = field.require("to").number_from(0, most);
    const long count = field.require("points").whole_number(1, point_limit);
    const std::optional<Field> spacing = field.find("spacing");
    if (spacing && spacing->choice("spacing", {"log", "linear"}) == 1) return evenly_spaced(from, to, count);
    if (from == 0 || to == 0) field.fail(R"(log spacing cannot reach 0; start above 0, or set spacing = "linear")");
    std::vector<double> q = evenly_spaced(std::log10(from), std::log10(to), count);
    for (double& value : q) value = std::pow(10, value);
    q.back() = to;
    q.front() = from;
    return q;
}

void read_detector(const Field& field, scattering::Points& points) {
    field.allow_only({"qmax", "pixels"});
    const double qmax = field.require("qmax").number_from(0, q_limit);
    const std::vector<double> axis = evenly_spaced(-qmax, qmax, field.require("pixels").whole_number(1, pixel_limit));
    for (const double qy : axis) {
        points.qx.insert(points.qx.end(), axis.begin(), axis.end());
        points.qy.insert(points.qy.end(), axis.size(), qy);
    }
}

void read_file_points(const Field& table, const std::filesystem::path& folder, DataFiles& files, Dataset& dataset) {
    const Field file = table.require("file");
    dataset.file = folder / file.text();
    if (const auto entry = table.find("entry")) dataset.entry = entry->whole_number(0, point_limit);
    try {
        dataset.measurement = files.read(dataset.file, dataset.entry);
    } catch (const InputError& error) {
        file.fail(error.what());
    }
    const io::Measurement& measured = *dataset.measurement;
    dataset.points = {.q = measured.q,
                      .qx = measured.qx,
                      .qy = measured.qy,
                      .dq = measured.qx.empty() ? measured.dq : measured.dq_along,
                      .dq_across = measured.dq_across,
                      .widths_follow_axes = measured.widths_follow_axes,
                      .slit_length = measured.slit_length,
                      .slit_width = measured.slit_width,
                      .z = measured.z,
                      .accepted_q = measured.accepted_q};
    if (!measured.z.empty() && (measured.z.front() < 0 || measured.z.back() > spin_echo_limit))
        file.fail(fmt::format("spin-echo lengths must be from 0 to {} Å; check their unit", spin_echo_limit));
    dataset.data = measured.intensity;
    dataset.error = measured.error;
}

void read_source(const Field& table, const std::filesystem::path& folder, DataFiles& files, Dataset& dataset) {
    const auto has = [&](const char* key) { return table.find(key).has_value(); };
    const std::array sources = {has("file"), has("q"), has("qx") || has("qy"), has("detector"),
                                has("spin_echo_length")};
    if (std::count(sources.begin(), sources.end(), true) != 1)
        table.fail("give exactly one of file, q, detector, spin_echo_length, or qx with qy");
    if (has("entry") && !has("file"))
        table.require("entry").fail("an entry is part of a file; give 'file', or remove this");

    scattering::Points& points = dataset.points;
    if (has("file")) {
        read_file_points(table, folder, files, dataset);
    } else if (has("q")) {
        points.q = read_series(table.require("q"), false);
    } else if (has("spin_echo_length")) {
        points.z = read_series(table.require("spin_echo_length"), true);
    } else if (has("detector")) {
        read_detector(table.require("detector"), points);
    } else {
        points.qx = read_list(table.require("qx"), -q_limit);
        points.qy = read_list(table.require("qy"), -q_limit);
        if (points.qx.size() != points.qy.size()) {
            table.require("qy").fail(
                fmt::format("it has {} values and qx has {}; they must pair up", points.qy.size(), points.qx.size()));
        }
    }
    for (std::size_t i = 0; i < points.qx.size(); ++i)
        points.q.push_back(std::sqrt(points.qx[i] * points.qx[i] + points.qy[i] * points.qy[i]));
    for (const double z : points.z) points.q.push_back(1 / std::max(z, 1.0));
}

void apply_q_range(const Field& field, Dataset& dataset) {
    const std::vector<double> range = field.numbers();
    if (range.size() != 2 || range[0] > range[1]) field.fail("expected [least q, greatest q]");
    dataset.q_range = {range[0], range[1]};
    scattering::Points& points = dataset.points;
    const bool is_sesans = points.is_sesans();
    const std::vector<double> q = points.abscissa();
    for (std::vector<double>* column :
         {&points.q, &points.qx, &points.qy, &points.dq, &points.dq_across, &points.slit_length, &points.slit_width,
          &points.z, &points.accepted_q, &dataset.data, &dataset.error}) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < column->size(); ++i) {
            if (q[i] >= range[0] && q[i] <= range[1]) (*column)[kept++] = (*column)[i];
        }
        column->resize(kept);
    }
    if (points.q.empty()) {
        const auto [least, greatest] = std::minmax_element(q.begin(), q.end());
        field.fail(fmt::format("no point is in this range; {} runs from {} to {} {}", is_sesans ? "z" : "q", *least,
                               *greatest, is_sesans ? "Å" : "1/Å"));
    }
}

void check_file_resolution(const Field& table, const scattering::Points& points) {
    for (const std::vector<double>* widths : {&points.dq, &points.dq_across, &points.slit_length, &points.slit_width}) {
        for (const double width : *widths) {
            if (width >= 0 && width <= q_limit) continue;
            table.fail(fmt::format(
                R"(the file has a resolution of {}, which is out of range; set resolution = "none" to compute without it)",
                width));
        }
    }
}

void read_own_resolution(const Field& field, Dataset& dataset) {
    field.allow_only({"pinhole", "slit_length", "slit_width"});
    if (dataset.points.is_sesans()) field.fail("SESANS has no resolution in q; remove this");
    if (!field.find("slit_length") && !field.find("slit_width")) {
        dataset.pinhole = field.require("pinhole").number_from(0, 10);
        return;
    }
    if (field.find("pinhole")) field.fail("give either a pinhole or a slit");
    if (dataset.points.is_2d()) field.fail("a slit is for 1-D points; give a pinhole");
    const auto side = [&](const char* key) { return field.find(key) ? field.require(key).number_from(0, q_limit) : 0; };
    dataset.slit = {side("slit_length"), side("slit_width")};
}

void read_resolution(const Field& table, Dataset& dataset) {
    const std::optional<Field> field = table.find("resolution");
    scattering::Points& points = dataset.points;
    if (field && field->is_table()) {
        read_own_resolution(*field, dataset);
    } else if (field && field->choice("resolution", {"data", "none"}) == 1) {
        dataset.pinhole = 0;
    } else {
        check_file_resolution(table, points);
    }
    if (dataset.pinhole || dataset.slit) points.dq = points.dq_across = points.slit_length = points.slit_width = {};
    if (dataset.slit) {
        points.slit_length.assign(points.q.size(), dataset.slit->at(0));
        points.slit_width.assign(points.q.size(), dataset.slit->at(1));
    } else if (dataset.pinhole > 0) {
        points.dq = points.q;
        for (double& dq : points.dq) dq *= *dataset.pinhole;
        if (points.is_2d()) points.dq_across = points.dq;
    }
}

}  // namespace

void read_points(const Field& table, const std::filesystem::path& folder, DataFiles& files, Dataset& dataset) {
    read_source(table, folder, files, dataset);
    if (const auto range = table.find("q_range")) apply_q_range(*range, dataset);
    const std::vector<double>& q = dataset.points.q;
    if (std::ssize(q) > point_limit)
        table.fail(fmt::format("{} points are too many; the limit is {}", q.size(), point_limit));
    dataset.points.greatest_q = *std::max_element(q.begin(), q.end());
    if (dataset.points.greatest_q > 2 * q_limit)
        table.fail(fmt::format("q goes beyond {} 1/Å; check its unit", q_limit));
    read_resolution(table, dataset);
}

}  // namespace concord::study
