#include "gpu/opencl/opencl_api.hpp"

#include <fmt/core.h>

#include "core/base/errors.hpp"
#include "gpu/driver.hpp"

namespace concord::gpu {

void* opencl_symbol(const char* name) {
    static const SharedLibrary loader({"libOpenCL.so.1"});
    if (!loader) {
        throw ComputeError("the OpenCL loader (libOpenCL.so.1) is not installed; Debian has it in ocl-icd-libopencl1");
    }
    return loader.symbol(name);
}

void check_opencl(cl_int status, std::string_view doing) {
    if (status == CL_SUCCESS) return;
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_INVALID_BUFFER_SIZE) {
        throw out_of_memory("OpenCL", doing);
    }
    throw ComputeError(fmt::format("the OpenCL device failed while {} (error {}{}); try the cpu device", doing, status,
                                   status == CL_OUT_OF_RESOURCES ? ", out of memory or other resources" : ""));
}

}  // namespace concord::gpu
