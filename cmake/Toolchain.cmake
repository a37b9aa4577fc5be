# Language level, warnings, and the tools that keep a rebuild short.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT MSVC)
    # Assertions stay on: the hot loops are generated code, so they cost little.
    set(CMAKE_CXX_FLAGS_RELEASE "-O2")
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    if(CONCORD_WARNINGS_AS_ERRORS)
        add_compile_options(-Werror)
    endif()
endif()

# Headers take most of a file's time, so each library is compiled as one. Private names must then differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each library as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold CONCORD_HAS_MOLD)
if(CONCORD_HAS_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# concord_optimise(LEVEL TARGETS...): a lower level, for code that only passes work on, shortens the build.
function(concord_optimise level)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O${level}>)
    endforeach()
endfunction()
