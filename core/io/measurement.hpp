// A measured curve or image, whatever file it came from.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace concord::io {

/// q is in 1/Å. A column that the file lacks is empty; 2-D data has qx and qy in place of q.
struct Measurement {
    std::vector<double> q;
    std::vector<double> qx;
    std::vector<double> qy;
    std::vector<double> intensity;
    std::vector<double> error;
    std::vector<double> dq;
    std::vector<double> slit_length;
    std::vector<double> slit_width;

    std::string title;
    /// How many entries the file holds.
    std::size_t entries = 1;
    std::vector<std::string> warnings;
};

struct MeasurementColumn {
    std::string_view name;
    std::vector<double> Measurement::*values;
    bool has_q_unit;
};

/// In the order that they are written.
inline constexpr auto measurement_columns = std::to_array<MeasurementColumn>({
    {"q", &Measurement::q, true},
    {"qx", &Measurement::qx, true},
    {"qy", &Measurement::qy, true},
    {"I", &Measurement::intensity, false},
    {"dI", &Measurement::error, false},
    {"dq", &Measurement::dq, true},
    {"slit_length", &Measurement::slit_length, true},
    {"slit_width", &Measurement::slit_width, true},
});

/// Applies the rules that hold for every format: drops unusable points and columns of zeros, and sorts 1-D data.
void clean(Measurement& measurement, const std::string& file);

std::string to_csv(const Measurement& measurement);

}  // namespace concord::io
