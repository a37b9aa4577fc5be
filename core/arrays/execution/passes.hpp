// Runs a job, in as many launches as it takes. No task waits for another.
//
// A long sequence is cut into pieces. One launch finds the total of each, the totals are scanned, and another launch
// scans each piece from the total before it.
#pragma once

#include "core/arrays/execution/launcher.hpp"

namespace concord::arrays {

void run_job(ArrayPass job, Launcher& launcher);

}  // namespace concord::arrays
