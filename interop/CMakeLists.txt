include("${PROJECT_SOURCE_DIR}/cmake/baton-headers.cmake")
if(baton_MISSING)
    message(FATAL_ERROR "${baton_MISSING}")
endif()

file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX /platform_)
list(APPEND sources src/platform_$<IF:$<BOOL:${WIN32}>,windows,posix>.c)

add_library(baton STATIC ${sources})
add_library(baton_shared SHARED ${sources})
add_library(baton::baton ALIAS baton)
add_library(baton::shared ALIAS baton_shared)

foreach(library baton baton_shared)
    set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_include_directories(${library} PUBLIC
        "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    target_compile_definitions(${library} PRIVATE VK_NO_PROTOTYPES)
    target_compile_options(${library} PRIVATE $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
    target_link_libraries(${library} PUBLIC baton::headers PRIVATE ${CMAKE_DL_LIBS})
endforeach()

# No release breaks a program built against an earlier one, so the soname never changes.
set_target_properties(baton_shared PROPERTIES
    OUTPUT_NAME baton EXPORT_NAME shared DEFINE_SYMBOL BATON_BUILDING_SHARED
    VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_COMPILE_COMMANDS OFF)
if(WIN32) # There, baton.lib is how a program links to baton.dll.
    set_target_properties(baton PROPERTIES OUTPUT_NAME baton-static)
endif()
if(NOT BATON_INSTALL) # A parent project builds this one only if it links it.
    set_target_properties(baton_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
