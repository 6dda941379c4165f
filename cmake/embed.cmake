# baton_embed(FILE) adds a rule that makes FILE.h: FILE's bytes as a C array, named after it.
# The rule runs this same file as a script.

if(CMAKE_SCRIPT_MODE_FILE)
    get_filename_component(name "${FILE}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" name)
    file(READ "${FILE}" hex HEX)
    file(SIZE "${FILE}" size)
    # As one string: compilers and clang-tidy take minutes over millions of separate numbers. The
    # pragma stops the warnings about its length.
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    file(WRITE "${FILE}.h" "#pragma GCC system_header\n"
         "static _Alignas(16) const unsigned char ${name}[${size}] = \"${bytes}\";\n")
    return()
endif()

function(baton_embed file)
    add_custom_command(
        OUTPUT "${file}.h"
        COMMAND "${CMAKE_COMMAND}" "-DFILE=${file}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        VERBATIM)
endfunction()
