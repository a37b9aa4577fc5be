find_package(CLI11 REQUIRED)

concord_library(concord_devices app/devices PUBLIC concord_device
    PRIVATE $<TARGET_NAME_IF_EXISTS:concord_cpu> concord_reference concord_isolated concord_opencl concord_cuda)
target_compile_definitions(concord_devices PRIVATE $<$<BOOL:${CONCORD_SLIM}>:CONCORD_SLIM>)
concord_library(concord_commands app/commands PUBLIC concord_study concord_devices PRIVATE nlohmann_json::nlohmann_json)

add_executable(concord-cli cli_main.cpp)
target_link_libraries(concord-cli PRIVATE concord_commands CLI11::CLI11)

if(CONCORD_WINDOW)
    add_executable(concord window_main.cpp)
    target_link_libraries(concord PRIVATE concord_ui concord_devices CLI11::CLI11)
endif()
