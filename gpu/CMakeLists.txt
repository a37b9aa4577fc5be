# Only OpenCL's headers are needed, and nothing of CUDA: the drivers are opened at run time.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

concord_library(concord_gpu gpu PUBLIC concord_device PRIVATE ${CMAKE_DL_LIBS})
concord_library(concord_opencl gpu/opencl PUBLIC concord_device PRIVATE concord_gpu)
target_include_directories(concord_opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
concord_library(concord_cuda gpu/cuda PUBLIC concord_device PRIVATE concord_gpu)
