// The OpenCL ICD loader, opened at run time so that Concord starts without it.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string_view>

namespace concord::gpu {

/// The address of one of the loader's functions. Throws ComputeError when there is no loader.
void* opencl_symbol(const char* name);

/// Throws ComputeError unless `status` is success.
void check_opencl(cl_int status, std::string_view doing);

template <typename Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Calls one of the functions that make an object and report through a last argument.
template <typename Handle, typename Create, typename... Arguments>
Owned<Handle> create(std::string_view doing, cl_int (*release)(Handle), Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    Handle handle = function(arguments..., &status);
    check_opencl(status, doing);
    return {handle, release};
}

}  // namespace concord::gpu

/// An OpenCL function by its name, with its declared type, looked up on first use.
#define CONCORD_OPENCL(name)                                                                                  \
    ([] {                                                                                                     \
        static const auto function = reinterpret_cast<decltype(&(name))>(concord::gpu::opencl_symbol(#name)); \
        return function;                                                                                      \
    }())
