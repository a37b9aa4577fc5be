#include "gpu/opencl/opencl_api.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/base/errors.hpp"

namespace concord::gpu {

void* opencl_symbol(const char* name) {
    // Never closed: drivers keep threads of their own.
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (loader == nullptr) {
        throw ComputeError("the OpenCL loader (libOpenCL.so.1) is not installed; Debian has it in ocl-icd-libopencl1");
    }
    void* symbol = dlsym(loader, name);
    if (symbol == nullptr) throw ComputeError(fmt::format("the OpenCL loader lacks {}", name));
    return symbol;
}

void check_opencl(cl_int status, std::string_view doing) {
    if (status == CL_SUCCESS) return;
    const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
                              status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE;
    throw ComputeError(fmt::format("the OpenCL device failed while {} (error {}{}); try the cpu device", doing, status,
                                   lacks_memory ? ", out of memory or resources" : ""));
}

}  // namespace concord::gpu
