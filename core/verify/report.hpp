// The suite's findings as text.
#pragma once

#include "core/verify/suite.hpp"

namespace concord::verify {

/// One line for each case.
std::string findings_csv(const std::vector<Row>& rows);

/// A line for each model that failed, and each function or launch, with the parameters at fault.
std::vector<std::string> failure_summary(const Findings& findings);

/// For a bug report: the versions, the device, and each failure with the command that repeats it.
std::string findings_report(const Plan& plan, const Findings& findings);

}  // namespace concord::verify
