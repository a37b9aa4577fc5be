// PoCL offers no device, and gives no reason, when it cannot write its cache of kernels.
#pragma once

namespace concord::gpu {

/// Gives PoCL a temporary folder if it needs one. It sets a variable of the environment, so it is for the start of a
/// program, before any other thread.
void provide_pocl_cache();

/// Throws ComputeError, with what to do, if PoCL's cache cannot be written.
void explain_unwritable_pocl_cache();

}  // namespace concord::gpu
