# Copies of the program with something wrong with them, or watching for it.

add_library(sanitizers OBJECT sanitizers.c)

# Compiles all of the program but main() again, with other flags.
function(program_variant name)
    add_library(${name} STATIC)
    foreach(part app baton kernels stb volk)
        get_target_property(sources ${part} SOURCES)
        get_target_property(folder ${part} SOURCE_DIR)
        list(FILTER sources INCLUDE REGEX "\\.c$")
        list(TRANSFORM sources PREPEND "${folder}/")
        add_library(${name}_${part} OBJECT ${sources})
        foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
            set_property(TARGET ${name}_${part} PROPERTY ${property} "$<TARGET_PROPERTY:${part},${property}>")
        endforeach()
        # The original has been warned about and linted, and its build makes the embedded files.
        target_compile_options(${name}_${part} PRIVATE -w ${ARGN})
        set_target_properties(${name}_${part} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        add_dependencies(${name}_${part} ${part})
        target_sources(${name} PRIVATE "$<TARGET_OBJECTS:${name}_${part}>")
    endforeach()
    target_compile_options(${name} INTERFACE ${ARGN})
    target_link_options(${name} INTERFACE ${ARGN})
    target_link_libraries(${name} INTERFACE app) # For its headers and libraries.
    target_link_libraries(${name} INTERFACE "$<TARGET_OBJECTS:sanitizers>")
    add_dependencies(${name} sanitizers)
endfunction()

program_variant(checked -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(checked_stb PRIVATE -fno-sanitize=shift-base) # GCC defines what it does.
target_compile_options(checked_baton PRIVATE --coverage)
target_link_options(checked INTERFACE --coverage)
program_variant(threaded -O1 -g -fsanitize=thread)

# It is called baton, in a folder of its own that a test can put on PATH.
function(program_copy name)
    add_executable(baton_${name} "${PROJECT_SOURCE_DIR}/app/main.c")
    target_link_libraries(baton_${name} PRIVATE ${ARGN})
    set_target_properties(baton_${name} PROPERTIES
        OUTPUT_NAME baton RUNTIME_OUTPUT_DIRECTORY ${name} EXPORT_COMPILE_COMMANDS OFF)
endfunction()

program_copy(threaded threaded)

add_library(faults OBJECT driver_calls.c host_calls.c points.c ../stand_in/gate.c)
target_include_directories(faults PRIVATE ..)
target_link_libraries(faults PUBLIC checked)
set(wrapped dlsym malloc calloc realloc aligned_alloc pthread_create fcntl close)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(faults INTERFACE ${wrapped})

add_library(script OBJECT script.c)
target_link_libraries(script PUBLIC checked)
target_link_options(script INTERFACE LINKER:--wrap=run_headless)

program_copy(checked faults script)
add_executable(tour tour.c)
target_link_libraries(tour PRIVATE faults)
