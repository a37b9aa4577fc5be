# Only the headers: the loader is opened at run time.
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

concord_library(concord_gpu gpu PUBLIC concord_device)
concord_library(concord_opencl gpu/opencl PUBLIC concord_device PRIVATE concord_gpu ${CMAKE_DL_LIBS})
target_include_directories(concord_opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
