# Script: writes OUTPUT, a source file that holds the models and examples under ROOT.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/models/* ${ROOT}/examples/*)
set(entries "")
foreach(file IN LISTS files)
    if(file MATCHES "\\.png$")
        file(READ ${ROOT}/${file} digits HEX)
        file(SIZE ${ROOT}/${file} size)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${digits})
        string(APPEND entries "    {\"${file}\", {\"${bytes}\", ${size}}},\n")
    else()
        file(READ ${ROOT}/${file} text)
        string(APPEND entries "    {\"${file}\", R\"resource(${text})resource\"},\n")
    endif()
endforeach()
file(WRITE ${OUTPUT} "#include \"core/base/resources.hpp\"
std::span<const concord::Resource> concord::resources() {
    static constexpr Resource all[] = {\n${entries}    };
    return all;
}\n")
