find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/special_functions/digamma.hpp REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Llvm.cmake)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/models/* ${PROJECT_SOURCE_DIR}/resources/examples/*)
add_custom_command(
    OUTPUT resources.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/resources -DOUTPUT=resources.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)

concord_library(concord_base core/base PUBLIC fmt::fmt)
target_sources(concord_base PRIVATE resources.cpp)
target_compile_definitions(concord_base PUBLIC CONCORD_VERSION="${PROJECT_VERSION}")

concord_library(concord_language core/language PUBLIC concord_base)
concord_library(concord_kernel core/kernel PUBLIC concord_language)
concord_library(concord_device core/device PUBLIC concord_kernel PRIVATE TBB::tbb ${XXHASH_LIBRARY})
concord_library(concord_reference core/device/reference PUBLIC concord_device)
target_include_directories(concord_reference SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
concord_library(concord_cpu core/device/cpu PUBLIC concord_device PRIVATE concord_llvm)
concord_library(concord_scattering core/scattering PUBLIC concord_device)
concord_library(concord_fit core/fit PUBLIC concord_base PRIVATE Eigen3::Eigen)
concord_library(concord_io core/io PUBLIC concord_base PRIVATE pugixml::pugixml)
concord_library(concord_study core/study
    PUBLIC concord_scattering concord_fit concord_io
    PRIVATE concord_reference tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
