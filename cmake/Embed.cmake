# Script: writes OUTPUT, a source file that holds the models and examples under ROOT.
file(GLOB files RELATIVE ${ROOT} ${ROOT}/models/* ${ROOT}/examples/*)
set(entries "")
foreach(file IN LISTS files)
    file(READ ${ROOT}/${file} text)
    string(APPEND entries "    {\"${file}\", R\"resource(${text})resource\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/base/resources.hpp\"
std::span<const concord::Resource> concord::resources() {
    static constexpr Resource all[] = {\n${entries}    };
    return all;
}\n")
