# What scripts/test-windows runs under Wine. The matrix also goes into the zip.
add_subdirectory(../stand_in stand_in)

add_executable(baton-matrix ../hardware/test_gpu_matrix.c ../support/old_vulkan.c ../support/own_memory.c
                            handles.c)
target_include_directories(baton-matrix PRIVATE ..)
target_link_libraries(baton-matrix PRIVATE app cmocka)
install(TARGETS baton-matrix)
install(FILES check.cmd DESTINATION .)
