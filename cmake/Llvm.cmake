# Defines concord_llvm: the shared library of LLVM 15 or newer. Only its C interface is used.
find_program(LLVM_CONFIG REQUIRED
    NAMES llvm-config-19 llvm-config-20 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config-15 llvm-config)
execute_process(COMMAND ${LLVM_CONFIG} --version OUTPUT_VARIABLE llvm_version OUTPUT_STRIP_TRAILING_WHITESPACE)
if(llvm_version VERSION_LESS 15)
    message(FATAL_ERROR "Concord needs LLVM 15 or newer, and ${LLVM_CONFIG} is ${llvm_version}")
endif()
execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND ${LLVM_CONFIG} --link-shared --libfiles
    OUTPUT_VARIABLE llvm_library OUTPUT_STRIP_TRAILING_WHITESPACE)

add_library(concord_llvm INTERFACE)
target_include_directories(concord_llvm SYSTEM INTERFACE ${llvm_include})
target_link_libraries(concord_llvm INTERFACE ${llvm_library})
