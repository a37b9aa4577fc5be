// An array expression, from its files to its result: the one door for the window and the command line.
#pragma once

#include "core/arrays/evaluate.hpp"
#include "core/study/compute.hpp"

namespace concord::study {

struct ArrayRequest {
    std::string expression;
    /// Each is NAME=FILE.
    std::vector<std::string> inputs;
    std::filesystem::path out;
    /// May be empty.
    std::filesystem::path report;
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
};

/// On the target's judge when the formula has a float64 and the device has no double precision.
ArrayResults compute_array(const arrays::Formula& formula, const Target& target, const Control& control = {});

/// Writes the result and the report: both or neither.
void write_array_results(const ArrayTask& task, const ArrayResults& results, Timing timing,
                         const Control& control = {});

}  // namespace concord::study
