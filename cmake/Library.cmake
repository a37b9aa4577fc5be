# concord_library(NAME FOLDER [FOLDERS subfolders...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the sources in FOLDER (relative to the root), and in its FOLDERS, a library. Its include path holds only links to its own
# headers, so including a header of a library that is not a dependency fails to compile.
function(concord_library name folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
    list(TRANSFORM arg_FOLDERS PREPEND ${folder}/)
    add_library(${name} STATIC)

    set(root ${PROJECT_BINARY_DIR}/include/${name})
    foreach(part IN ITEMS ${folder} ${arg_FOLDERS})
        file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${part}/*.cpp ${PROJECT_SOURCE_DIR}/${part}/*.hpp)
        target_sources(${name} PRIVATE ${sources})
        file(MAKE_DIRECTORY ${root}/${part})
        file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${part}/*.hpp)
        foreach(header IN LISTS headers)
            file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${root}/${header} SYMBOLIC)
        endforeach()
    endforeach()
    target_include_directories(${name} PUBLIC ${root})
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
