# Drivers that only tests load. They are built apart from the programs, which never look in these folders.
add_library(faulty_opencl MODULE faulty_opencl.cpp)
target_include_directories(faulty_opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})

add_library(stand_in_cuda MODULE stand_in_cuda.cpp)
target_link_libraries(stand_in_cuda PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

foreach(major 12 13)
    add_library(stand_in_nvrtc_${major} MODULE stand_in_nvrtc.cpp)
    target_compile_definitions(stand_in_nvrtc_${major} PRIVATE HOST_COMPILER="${CMAKE_CXX_COMPILER}" TOOLKIT_MAJOR=${major})
    set_target_properties(stand_in_nvrtc_${major} PROPERTIES OUTPUT_NAME nvrtc SUFFIX .so.${major})
endforeach()
