// What one case of the suite found: a row of its table.
#pragma once

#include <cmath>

#include "core/device/device.hpp"

namespace concord::verify {

enum class Status { Pass, Fail, Skip };

inline std::string to_string(Status status) {
    return status == Status::Pass ? "pass" : (status == Status::Fail ? "fail" : "skip");
}

/// The numbers that were compared, for a plot.
struct Curves {
    enum class Axis { Q, Argument, Position };
    Axis axis;
    std::vector<double> x;
    std::vector<double> expected;
    std::vector<double> found;
};

struct Row {
    std::string part;
    std::string model;
    std::string name;
    /// "1d", "2d" or nothing.
    std::string dimension;
    device::Precision precision = device::Precision::Double;
    /// The one that was moved, or the one at fault.
    std::string parameter;
    /// Both are relative, and of the value that came nearest to failing. NaN when nothing was compared.
    double error = NAN;
    double tolerance = NAN;
    Status status = Status::Skip;

    /// Why it failed or was skipped.
    std::string note;
    /// The model's parameters, as text.
    std::string values;
    /// `parameter` explains the failure.
    bool blames_parameter = false;
    /// It was skipped because no device could get it right in single precision.
    bool needs_double = false;
    bool is_quick = false;
    std::shared_ptr<const Curves> curves;
};

}  // namespace concord::verify
