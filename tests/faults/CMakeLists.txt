# Copies of the program with something wrong with them, or watching for it.

add_library(sanitizers OBJECT sanitizers.c)

# Compiles the program's sources again with other flags, if their paths match the pattern.
function(program_variant name pattern)
    add_library(${name} STATIC)
    foreach(part app baton kernels stb)
        get_target_property(sources ${part} SOURCES)
        get_target_property(folder ${part} SOURCE_DIR)
        list(TRANSFORM sources PREPEND "${folder}/")
        list(FILTER sources INCLUDE REGEX "${pattern}.*\\.c$")
        if(NOT sources)
            continue()
        endif()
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
    target_link_libraries(${name} INTERFACE app) # For the rest.
    target_link_libraries(${name} INTERFACE "$<TARGET_OBJECTS:sanitizers>")
    add_dependencies(${name} sanitizers)
endfunction()

program_variant(checked / -O0 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(checked_stb PRIVATE -fno-sanitize=shift-base) # GCC defines what it does.
target_compile_options(checked_baton PRIVATE --coverage)
target_link_options(checked INTERFACE --coverage)
# Only what a second thread runs, or shares with the first.
set(threaded_parts app/os/ app/base/ app/gpu/cuda/ app/measure/ app/stages/cuda_ app/stages/effects/
                   app/stages/isolation/ app/engine/ app/view/ app/gpu/memory/ app/commands/run app/commands/render
                   app/commands/posix/interrupt interop/src/ kernels/reference/)
list(JOIN threaded_parts | threaded_parts)
program_variant(threaded "/(${threaded_parts})"
                -O0 -g -fsanitize=thread)

# Makes NAME/baton, so that a test can put it on PATH.
function(program_copy name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
    add_executable(baton_${name} "${PROJECT_SOURCE_DIR}/app/main.c" ${ARG_SOURCES})
    target_link_libraries(baton_${name} PRIVATE ${ARG_LINK})
    set_target_properties(baton_${name} PROPERTIES OUTPUT_NAME baton RUNTIME_OUTPUT_DIRECTORY ${name})
    if(NOT name STREQUAL "checked") # One is enough for clang-tidy.
        set_target_properties(baton_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endfunction()

# The sweep -----------------------------------------------------------------------------------------

add_library(faults OBJECT driver_calls.c host_calls.c points.c ../stand_in/gate.c)
target_include_directories(faults PRIVATE ..)
target_link_libraries(faults PUBLIC checked)
set(wrapped dlsym malloc calloc realloc aligned_alloc pthread_create fcntl close alarm
            glfwCreateWindowSurface)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(faults INTERFACE ${wrapped})

program_copy(checked SOURCES script.c LINK faults -Wl,--wrap=run_open)
foreach(name tour view_tour)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE faults)
endforeach()

baton_run(sweep STAND_IN WINDOW COMMAND
    python3 "${CMAKE_CURRENT_SOURCE_DIR}/sweep.py" "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_tests_properties(sweep PROPERTIES TIMEOUT 1800 PROCESSORS ${cores})

# Threads -------------------------------------------------------------------------------------------

program_copy(threaded SOURCES script.c LINK threaded -Wl,--wrap=run_open)
baton_test(test_threads.c STAND_IN FIRST_ON_PATH threaded)
add_executable(threaded_view_tour view_tour.c)
target_link_libraries(threaded_view_tour PRIVATE threaded)
set_target_properties(threaded_view_tour PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
baton_run(view_threads STAND_IN COMMAND "$<TARGET_FILE:threaded_view_tour>" vulkan)

# Mutants -------------------------------------------------------------------------------------------

# Makes a program whose library has MISTAKE in place of TEXT in FILE. The test passes if
# test_field_faults fails on that program, and for the right reason.
function(mutant name file text mistake complaint)
    set(original "${PROJECT_SOURCE_DIR}/interop/src/${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
    file(READ "${original}" source)
    string(REPLACE "${text}" "${mistake}" source "${source}")
    file(CONFIGURE OUTPUT ${name}.c CONTENT "${source}" @ONLY)

    program_copy(${name} SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${name}.c" LINK app)
    target_include_directories(baton_${name} PRIVATE "${PROJECT_SOURCE_DIR}/interop/src")
    target_compile_options(baton_${name} PRIVATE -w)
    baton_run(mutant_${name} STAND_IN FIRST_ON_PATH ${name}
              COMMAND "$<TARGET_FILE:test_field_faults>" every_pixel_is_right_at_awkward_sizes)
    set_tests_properties(mutant_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${complaint}.*1 FAILED TEST")
endfunction()

mutant(no_wait_in_cuda handoff.c "wait = {.params.fence.value = value_of(handoff)}" "wait = {0}"
       "a wait is missing")
mutant(no_wait_in_vulkan handoff.c "    record_step(handoff, ACQUIRE,"
       "    wait->value = 0;\n    record_step(handoff, ACQUIRE," "a wait is missing")
mutant(no_release handoff.c "record_step(handoff, RELEASE, commands, queue_family)" ""
       "Vulkan has not released the memory")
mutant(no_acquire handoff.c "record_step(handoff, ACQUIRE, commands, queue_family)" ""
       "Vulkan has not acquired")
mutant(not_dedicated allocation.c "? CUDA_EXTERNAL_MEMORY_DEDICATED" "? 0"
       "disagree on whether the memory is dedicated")
mutant(wrong_size allocation.c "description = {\n        .size = memory->size"
       "description = {\n        .size = memory->size - 1" "is not Vulkan's allocationSize")
mutant(closes_fd platform_posix.c "import != BATON_OK && is_still_ours" "is_still_ours"
       "is the driver's to close")
mutant(import_before_mapping image.c "    if (image->mapping || image->arrays[0])"
       "    baton_memory_free(context, &image->shared.memory);\n    if (image->mapping)"
       "the mapping on it must be destroyed first")
mutant(memory_before_import allocation.c "    if (memory->import)"
       "    context->vk.vkFreeMemory(context->params.device, memory->vulkan, NULL);\n    if (0)"
       "import of the memory must be destroyed first")
