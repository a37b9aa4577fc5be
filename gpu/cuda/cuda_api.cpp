#include "gpu/cuda/cuda_api.hpp"

#include <fmt/core.h>

#include "gpu/driver.hpp"

namespace concord::gpu {
namespace {

constexpr const char* no_driver = "there is no NVIDIA driver (libcuda.so.1), which CUDA needs";

std::string name_of(const CudaApi& api, CudaApi::Status status) {
    const char* name = nullptr;
    return api.error_name(status, &name) == 0 && name != nullptr ? name : fmt::format("error {}", status);
}

CudaApi start_driver() {
    const SharedLibrary library({"libcuda.so.1"});
    if (!library) throw ComputeError(no_driver);
    CudaApi api{};
    library.bind("cuInit", api.init);
    library.bind("cuDriverGetVersion", api.driver_version);
    library.bind("cuGetErrorName", api.error_name);
    library.bind("cuDeviceGetCount", api.device_count);
    library.bind("cuDeviceGet", api.device);
    library.bind("cuDeviceGetName", api.device_name);
    library.bind("cuDeviceGetPCIBusId", api.device_bus);
    library.bind("cuDeviceTotalMem_v2", api.device_memory);
    library.bind("cuDeviceGetAttribute", api.device_attribute);
    library.bind("cuDevicePrimaryCtxRetain", api.retain_context);
    library.bind("cuDevicePrimaryCtxRelease_v2", api.release_context);
    library.bind("cuCtxSetCurrent", api.set_context);
    library.bind("cuMemAlloc_v2", api.allocate);
    library.bind("cuMemFree_v2", api.free);
    library.bind("cuMemAllocHost_v2", api.allocate_pinned);
    library.bind("cuMemFreeHost", api.free_pinned);
    library.bind("cuMemcpyHtoDAsync_v2", api.upload);
    library.bind("cuMemcpyDtoHAsync_v2", api.download);
    library.bind("cuStreamCreate", api.create_stream);
    library.bind("cuStreamDestroy_v2", api.destroy_stream);
    library.bind("cuStreamSynchronize", api.finish_stream);
    library.bind("cuStreamWaitEvent", api.stream_awaits);
    library.bind("cuEventCreate", api.create_event);
    library.bind("cuEventDestroy_v2", api.destroy_event);
    library.bind("cuEventRecord", api.record_event);
    library.bind("cuEventQuery", api.query_event);
    library.bind("cuEventSynchronize", api.await_event);
    library.bind("cuStreamBeginCapture_v2", api.begin_capture);
    library.bind("cuStreamEndCapture", api.end_capture);
    library.bind("cuGraphDestroy", api.destroy_graph);
    library.bind("cuGraphInstantiateWithFlags", api.instantiate_graph);
    library.bind("cuGraphExecDestroy", api.destroy_executable);
    library.bind("cuGraphLaunch", api.launch_graph);
    library.bind("cuModuleLoadData", api.load_module);
    library.bind("cuModuleUnload", api.unload_module);
    library.bind("cuModuleGetFunction", api.find_function);
    library.bind("cuFuncGetAttribute", api.function_attribute);
    library.bind("cuLaunchKernel", api.launch);

    const CudaApi::Status status = api.init(0);
    if (status == CudaApi::stub_library) throw ComputeError(no_driver);
    int count = 0;
    if (status == CudaApi::no_device || (status == 0 && api.device_count(&count) == 0 && count == 0))
        throw ComputeError("the NVIDIA driver offers no CUDA card; check nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (status != 0)
        throw ComputeError(fmt::format("the CUDA driver did not start ({}); check nvidia-smi", name_of(api, status)));
    return api;
}

}  // namespace

const CudaApi& cuda_api() {
    static const CudaApi api = start_driver();
    return api;
}

void check_cuda(CudaApi::Status status, std::string_view doing) {
    if (status == 0) return;
    if (status == CudaApi::out_of_memory) throw out_of_memory("CUDA", doing);
    const bool lasts = status == CudaApi::illegal_address || status == CudaApi::launch_timeout ||
                       (status >= CudaApi::first_hardware_error && status <= CudaApi::last_hardware_error);
    throw ComputeError(fmt::format("the CUDA device failed while {} ({}){}; try the cpu device", doing,
                                   name_of(cuda_api(), status),
                                   lasts ? ", after which its driver takes no more work from the same process" : ""));
}

}  // namespace concord::gpu
