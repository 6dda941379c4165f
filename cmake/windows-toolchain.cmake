# For scripts/windows, which puts conda-forge's compiler on PATH and Windows' libraries in $BATON_SYSROOT.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# The compiler's own runtime and its threads go into each program, so that they need no DLL.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()

set(CMAKE_FIND_ROOT_PATH "$ENV{BATON_SYSROOT}")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "$ENV{BATON_SYSROOT}/lib/pkgconfig")
set(ENV{PKG_CONFIG_PATH} "")
