# What `cmake --install` and CPack give.

if(TARGET baton_program)
    install(TARGETS baton_program)
    install(DIRECTORY assets/ DESTINATION "${CMAKE_INSTALL_DATADIR}/baton" USE_SOURCE_PERMISSIONS)
endif()
if(TARGET man_page)
    install(FILES "${PROJECT_BINARY_DIR}/baton.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()
install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES third_party/README.md DESTINATION "${CMAKE_INSTALL_DOCDIR}/third_party")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}"
        USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

# The manual links to the source, so those files go beside it.
file(GLOB pages README.md docs/*.md examples/README.md third_party/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(linked)
foreach(page IN LISTS pages)
    file(READ "${page}" text)
    string(REPLACE "](" "@(" text "${text}") # A lone bracket would join the items of a list.
    string(REGEX MATCHALL "@\\([^()# ]+\\)" links "${text}")
    get_filename_component(folder "${page}" DIRECTORY)
    foreach(link IN LISTS links)
        string(REGEX REPLACE "^..(.*).$" "${folder}/\\1" link "${link}")
        file(RELATIVE_PATH link "${PROJECT_SOURCE_DIR}" "${link}")
        list(APPEND linked "${link}")
    endforeach()
endforeach()
list(REMOVE_DUPLICATES linked)
list(FILTER linked INCLUDE REGEX "^(app|assets|interop|kernels|python|scripts|shaders|tests|third_party)(/|$)")
foreach(link IN LISTS linked)
    get_filename_component(folder "${CMAKE_INSTALL_DOCDIR}/${link}" DIRECTORY)
    install(FILES "${link}" DESTINATION "${folder}")
endforeach()

set(pc_files)
if(TARGET baton)
    list(APPEND pc_files baton)
    install(TARGETS baton_shared EXPORT baton-targets)
    if(NOT (WIN32 AND BATON_PROGRAM)) # The zip is for any compiler, and a static library is for one.
        install(TARGETS baton EXPORT baton-targets)
    endif()
    install(DIRECTORY interop/include/baton TYPE INCLUDE)
endif()
if(TARGET baton_view)
    list(APPEND pc_files baton-view)
    install(TARGETS baton_view EXPORT baton-targets)
    install(DIRECTORY app/view/include/baton TYPE INCLUDE)
endif()

if(pc_files)
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/baton")
    install(EXPORT baton-targets NAMESPACE baton:: DESTINATION "${package_dir}")

    include(CMakePackageConfigHelpers)
    configure_file(cmake/baton-config.cmake.in package/baton-config.cmake @ONLY)
    write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/baton-config-version.cmake"
        COMPATIBILITY AnyNewerVersion)
    install(FILES cmake/baton-headers.cmake
                  "${PROJECT_BINARY_DIR}/package/baton-config.cmake"
                  "${PROJECT_BINARY_DIR}/package/baton-config-version.cmake"
            DESTINATION "${package_dir}")

    # Relative paths, so that a prefix can be chosen at install time, or moved.
    file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH prefix_to_lib "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    file(RELATIVE_PATH prefix_to_include "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE private_libs)
    foreach(name IN LISTS pc_files)
        configure_file(cmake/${name}.pc.in package/${name}.pc @ONLY)
        install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB TGZ)
    set(CPACK_PACKAGE_CONTACT "The Baton authors")
    set(CPACK_PACKAGE_VENDOR "The Baton authors")
    set(CPACK_PACKAGE_DESCRIPTION "A demo and benchmark of Vulkan and OpenGL interop with CUDA, and libbaton,
the C library under it.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    # These are opened at run time, so no tool can find them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
        "libegl1, libopengl0, mesa-vulkan-drivers | vulkan-icd")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS libvulkan-dev)
    include(CPack)
endif()
