// The few calls of the CUDA driver that Concord makes. They are declared here, so that building needs no toolkit.
#pragma once

#include <cstddef>
#include <string_view>

namespace concord::gpu {

struct CudaApi {
    using Status = int;
    using Address = unsigned long long;
    using Handle = void*;

    enum Number {
        out_of_memory = 2,
        stub_library = 34,
        no_device = 100,
        not_ready = 600,
        // These ruin every context of the process.
        illegal_address = 700,
        launch_timeout = 702,
        first_hardware_error = 714,
        last_hardware_error = 719,
        // Flags of a stream, of an event, and of a capture.
        non_blocking = 1,
        without_timing = 2,
        thread_local_capture = 1,
        // Attributes of a device, then of a function.
        shared_memory_per_block = 8,
        multiprocessors = 16,
        threads_per_multiprocessor = 39,
        capability_major = 75,
        capability_minor = 76,
        threads_per_block = 0,
    };

    Status (*init)(unsigned flags);
    Status (*driver_version)(int* version);
    Status (*error_name)(Status status, const char** name);
    Status (*device_count)(int* count);
    Status (*device)(int* device, int number);
    Status (*device_name)(char* name, int size, int device);
    Status (*device_bus)(char* bus, int size, int device);
    Status (*device_memory)(std::size_t* bytes, int device);
    Status (*device_attribute)(int* value, int attribute, int device);
    Status (*retain_context)(Handle* context, int device);
    Status (*release_context)(int device);
    Status (*set_context)(Handle context);
    Status (*allocate)(Address* address, std::size_t bytes);
    Status (*free)(Address address);
    Status (*allocate_pinned)(void** memory, std::size_t bytes);
    Status (*free_pinned)(void* memory);
    Status (*upload)(Address to, const void* from, std::size_t bytes, Handle stream);
    Status (*download)(void* to, Address from, std::size_t bytes, Handle stream);
    Status (*create_stream)(Handle* stream, unsigned flags);
    Status (*destroy_stream)(Handle stream);
    Status (*finish_stream)(Handle stream);
    Status (*stream_awaits)(Handle stream, Handle event, unsigned flags);
    Status (*create_event)(Handle* event, unsigned flags);
    Status (*destroy_event)(Handle event);
    Status (*record_event)(Handle event, Handle stream);
    Status (*query_event)(Handle event);
    Status (*await_event)(Handle event);
    Status (*begin_capture)(Handle stream, int mode);
    Status (*end_capture)(Handle stream, Handle* graph);
    Status (*destroy_graph)(Handle graph);
    Status (*instantiate_graph)(Handle* executable, Handle graph, unsigned long long flags);
    Status (*destroy_executable)(Handle executable);
    Status (*launch_graph)(Handle executable, Handle stream);
    Status (*load_module)(Handle* module, const void* image);
    Status (*unload_module)(Handle module);
    Status (*find_function)(Handle* function, Handle module, const char* name);
    Status (*function_attribute)(int* value, int attribute, Handle function);
    Status (*launch)(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                     unsigned block_y, unsigned block_z, unsigned shared_bytes, Handle stream, void** arguments,
                     void** extra);
};

/// Loads and starts the driver. Throws ComputeError, with the reason, when there is none or it has no card.
const CudaApi& cuda_api();

/// Throws ComputeError unless `status` is success.
void check_cuda(CudaApi::Status status, std::string_view doing);

}  // namespace concord::gpu
