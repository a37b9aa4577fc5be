find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

concord_library(concord_test_support tests/support PUBLIC concord_study concord_devices GTest::gmock)
target_compile_definitions(concord_test_support PUBLIC CONCORD_ROOT="${PROJECT_SOURCE_DIR}")

# Tests keep their caches and settings in the build folder, away from the user's.
set(scratch ${PROJECT_BINARY_DIR}/test-home)
set(test_environment XDG_CACHE_HOME=${scratch}/cache XDG_CONFIG_HOME=${scratch}/config XDG_DATA_HOME=${scratch}/data)

function(concord_test name program)
    add_test(NAME ${name} COMMAND ${program} ${ARGN})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
endfunction()

foreach(folder core/base core/language core/kernel core/device core/scattering core/fit core/io core/study app)
    cmake_path(GET folder FILENAME name)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${name}_tests ${sources})
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name}_tests PRIVATE concord_test_support GTest::gmock_main nlohmann_json::nlohmann_json)
    concord_test(${name} ${name}_tests)
endforeach()
target_link_libraries(device_tests PRIVATE concord_cpu)
add_dependencies(app_tests concord-cli)
target_compile_definitions(app_tests PRIVATE CONCORD_CLI="$<TARGET_FILE:concord-cli>")

if(CONCORD_WINDOW)
    add_dependencies(app_tests concord)
    target_compile_definitions(app_tests PRIVATE CONCORD_WINDOW="$<TARGET_FILE:concord>")

    find_package(Qt6 REQUIRED COMPONENTS Test)
    add_executable(window_tests ui/window_test.cpp)
    set_target_properties(window_tests PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(window_tests PRIVATE concord_ui concord_test_support Qt6::Test)
    concord_test(window window_tests -platform offscreen)
endif()
