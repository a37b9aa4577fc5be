#include "core/study/read_points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace concord::study {
namespace {

constexpr long point_limit = 5'000'000;
constexpr long pixel_limit = 2200;
/// In 1/Å: far beyond any instrument, and small enough that squares of it stay finite.
constexpr double q_limit = 1e6;

std::vector<double> evenly_spaced(double from, double to, long count) {
    std::vector<double> values(count, from);
    for (long i = 1; i < count; ++i)
        values[i] = from + static_cast<double>(i) * ((to - from) / static_cast<double>(count - 1));
    if (count > 1) values.back() = to;
    return values;
}

std::vector<double> read_list(const Field& field, double least) {
    std::vector<double> values = field.numbers();
    if (values.empty()) field.fail("the list is empty; give at least one point");
    for (const double value : values) {
        if (value < least || value > q_limit)
            field.fail(fmt::format("{} is out of range; it must be from {} to {} 1/Å", value, least, q_limit));
    }
    return values;
}

std::vector<double> read_q(const Field& field) {
    if (!field.is_table()) return read_list(field, 0);
    field.allow_only({"from", "to", "points", "spacing"});
    const double from = field.require("from").number_from(0, q_limit);
    const double to = field.require("to").number_from(0, q_limit);
    const long count = field.require("points").whole_number(1, point_limit);
    const std::optional<Field> spacing = field.find("spacing");
    if (spacing && spacing->choice("spacing", {"log", "linear"}) == 1) return evenly_spaced(from, to, count);
    if (from == 0 || to == 0) field.fail(R"(log spacing cannot reach q = 0; start above 0, or set spacing = "linear")");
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
    dataset.points = {measured.q, measured.qx, measured.qy, measured.dq};
    dataset.data = measured.intensity;
    dataset.error = measured.error;
}

void read_source(const Field& table, const std::filesystem::path& folder, DataFiles& files, Dataset& dataset) {
    if (const auto lengths = table.find("spin_echo_length")) lengths->fail("this version does not compute SESANS");
    const auto has = [&](const char* key) { return table.find(key).has_value(); };
    const std::array sources = {has("file"), has("q"), has("qx") || has("qy"), has("detector")};
    if (std::count(sources.begin(), sources.end(), true) != 1)
        table.fail("give exactly one of file, q, detector, or qx with qy");
    if (has("entry") && !has("file"))
        table.require("entry").fail("an entry is part of a file; give 'file', or remove this");

    scattering::Points& points = dataset.points;
    if (has("file")) {
        read_file_points(table, folder, files, dataset);
    } else if (has("q")) {
        points.q = read_q(table.require("q"));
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
}

void apply_q_range(const Field& field, Dataset& dataset) {
    const std::vector<double> range = field.numbers();
    if (range.size() != 2 || range[0] > range[1]) field.fail("expected [least q, greatest q]");
    dataset.q_range = {range[0], range[1]};
    scattering::Points& points = dataset.points;
    const std::vector<double> q = points.q;
    for (std::vector<double>* column : {&points.q, &points.qx, &points.qy, &points.dq, &dataset.data, &dataset.error}) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < column->size(); ++i) {
            if (q[i] >= range[0] && q[i] <= range[1]) (*column)[kept++] = (*column)[i];
        }
        column->resize(kept);
    }
    if (points.q.empty()) {
        const auto [least, greatest] = std::minmax_element(q.begin(), q.end());
        field.fail(fmt::format("no point is in this range; q runs from {} to {} 1/Å", *least, *greatest));
    }
}

void check_file_resolution(const Field& table, const Dataset& dataset) {
    const char* remedy = R"(; set resolution = "none" to compute without it)";
    if (dataset.measurement && !dataset.measurement->slit_length.empty()) {
        table.fail(std::string("the file has slit resolution, which this version does not apply") + remedy);
    }
    for (const double dq : dataset.points.dq) {
        if (dq < 0 || dq > q_limit)
            table.fail(fmt::format("the file has a resolution of {}, which is out of range{}", dq, remedy));
    }
}

void read_resolution(const Field& table, Dataset& dataset) {
    const std::optional<Field> field = table.find("resolution");
    scattering::Points& points = dataset.points;
    if (field && field->is_table()) {
        field->allow_only({"pinhole", "slit_length", "slit_width"});
        if (field->find("slit_length") || field->find("slit_width"))
            field->fail("this version has pinhole resolution only");
        dataset.pinhole = field->require("pinhole").number_from(0, 10);
    } else if (field && field->choice("resolution", {"data", "none"}) == 1) {
        dataset.pinhole = 0;
    } else {
        check_file_resolution(table, dataset);
    }
    if (dataset.pinhole) {
        points.dq = points.q;
        for (double& dq : points.dq) dq *= *dataset.pinhole;
    }
    if (std::all_of(points.dq.begin(), points.dq.end(), [](double dq) { return dq == 0; })) points.dq.clear();
    if (points.is_2d() && !points.dq.empty())
        field.value_or(table).fail(R"(this version has no resolution for 2-D points; set resolution = "none")");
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
