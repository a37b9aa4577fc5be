// An array expression, from its files to its result.
#pragma once

#include "core/arrays/evaluate.hpp"
#include "core/study/task/target.hpp"

namespace concord::study {

struct ArrayRequest {
    std::string expression;
    /// Each is NAME=FILE.
    std::vector<std::string> inputs;
    std::filesystem::path out;
    /// May be empty.
    std::filesystem::path report;
    /// Of a .npy result.
    bool is_fortran_order = false;
    std::endian byte_order = std::endian::native;
};

struct ArrayTask {
    ArrayRequest request;
    arrays::Formula formula;
    std::vector<std::string> warnings;
};

/// Throws InputError for any mistake in the request or its files.
ArrayTask load_array_task(const ArrayRequest& request);

struct ArrayResults {
    arrays::Array array;
    RunRecord run;
    /// Counts as building.
    double load_seconds = 0;
};

/// The result lies in C's order, or Fortran's. It is computed on the target's reference when the formula has a float64
/// and the device has no double precision.
ArrayResults compute_array(const arrays::Formula& formula, bool is_fortran_order, const Target& target,
                           const Control& control = {});

/// Writes the result and the report: both or neither.
void write_array_results(const ArrayTask& task, const ArrayResults& results, Timing timing,
                         const Control& control = {});

}  // namespace concord::study
