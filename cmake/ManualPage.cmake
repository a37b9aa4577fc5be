# Script: writes OUTPUT, a manual page of PROGRAM from its own help, so that the two cannot differ.
function(append_help heading)
    execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE ${PROGRAM} ${name} help "${help}")
    set(help "${help}" PARENT_SCOPE)
    string(REPLACE "\\" "\\e" help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    # An option becomes a tag over its description.
    string(REGEX REPLACE "\n {20,}" "  " help "${help}")
    string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)  +([^\n]*)" "\n.TP\n.B \\1\n\\3" help "${help}")
    string(REGEX REPLACE "\n+([A-Z])([a-z]+:)" "\n.PP\n\\1\\2" help "${help}")
    string(STRIP "${help}" help)
    file(APPEND ${OUTPUT} ".SH ${heading}\n${help}\n")
endfunction()

cmake_path(GET PROGRAM FILENAME name)
string(TOUPPER ${name} title)
file(WRITE ${OUTPUT} ".TH ${title} 1 \"\" \"Concord ${VERSION}\"\n")
file(APPEND ${OUTPUT} ".SH NAME\n${name} \\- simulate and fit scattering, spiking networks and layers\n")
append_help(DESCRIPTION)
string(REGEX MATCHALL "\n  [a-z]+ " commands "${help}")
foreach(command IN LISTS commands)
    string(STRIP ${command} command)
    append_help("${name} ${command}" ${command})
endforeach()
file(APPEND ${OUTPUT} ".SH EXIT STATUS
0 when done, 1 when computing or writing failed, 2 for bad input, and 3 when a device disagrees with the CPU.
.SH SEE ALSO
The manual is under F1 in the window, and in share/doc/concord under the prefix of the installation.\n")
