find_package(Threads REQUIRED)

add_library(kernels STATIC
    plan.c
    reference/bloom.c
    reference/encoding.c
    reference/exposure.c
    reference/parallel.c
    reference/reference.c
    reference/tonemap.c)
target_include_directories(kernels PUBLIC .)
target_link_libraries(kernels PUBLIC m PRIVATE cglm Threads::Threads)

if(BATON_WITH_CUDA)
    target_sources(kernels PRIVATE modules.c)
    baton_fatbin(kernels bloom)
    baton_fatbin(kernels develop)
    baton_fatbin(kernels exposure)
    baton_fatbin(kernels yardsticks)
endif()
