# The package is laid out in the build folder too, for the tests.
if(WIN32) # scripts/windows names the headers and the library, since that Python cannot run here.
    set(suffix .pyd)
else()
    find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
    require(Python_Development.Module_FOUND python3-dev)
    set(suffix .abi3.so)
endif()

add_library(python_module MODULE module.c arrays.c dlpack.c doctor.c input.c notices.c)
target_compile_definitions(python_module PRIVATE Py_LIMITED_API=0x030A0000)
target_include_directories(python_module SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_link_libraries(python_module PRIVATE app ${BATON_PYTHON_LIBRARY})
target_link_options(python_module PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
set_target_properties(python_module PROPERTIES
    OUTPUT_NAME _view PREFIX "" SUFFIX ${suffix} LIBRARY_OUTPUT_DIRECTORY baton C_VISIBILITY_PRESET hidden
    INSTALL_RPATH_USE_LINK_PATH ON)

if(BATON_WHEEL)
    install(TARGETS python_module DESTINATION baton)
endif()
file(GLOB files RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS baton/*.py)
foreach(file IN LISTS files)
    configure_file(${file} ${file} COPYONLY)
endforeach()
