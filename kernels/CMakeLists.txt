find_package(Threads REQUIRED)

file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS plan/*.c reference/*.c)
add_library(kernels STATIC ${sources})
target_include_directories(kernels PUBLIC .)
target_link_libraries(kernels PUBLIC m PRIVATE cglm Threads::Threads)

if(BATON_WITH_CUDA)
    target_sources(kernels PRIVATE modules.c)
    foreach(module alpha separable disc exposure bloom develop sharpen baselines rows arrays)
        baton_fatbin(kernels ${module})
    endforeach()

    # The flag is not documented, and CUDA 12.0 lacks it.
    set(wide -gencode=arch=compute_90,code=sm_90 -Xptxas=--set-texmode-raw=true)
    file(CONFIGURE OUTPUT empty.ptx CONTENT ".version 8.0\n.target sm_90\n")
    execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" ${nvcc_host_flags} ${wide} -cubin empty.ptx
                    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
        baton_fatbin(kernels wide_handles ${wide})
        set_source_files_properties(modules.c PROPERTIES COMPILE_DEFINITIONS BATON_WITH_WIDE_HANDLES)
    endif()

    foreach(file user_maths.cuh user.cuh)
        configure_file(${file} ${file} COPYONLY)
        baton_embed("${CMAKE_CURRENT_BINARY_DIR}/${file}")
        target_sources(kernels PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${file}.h")
    endforeach()
endif()
