# shellcheck shell=bash
# What scripts/windows builds with. All of it goes into .windows, once.

tools=${root:?}/.windows
export BATON_SYSROOT=$tools/target/Library
toolchain=-DCMAKE_TOOLCHAIN_FILE=$root/cmake/windows-toolchain.cmake
# First, since Debian's compiler of the same name is for a C runtime that conda-forge's DLLs do not use.
PATH=$tools/compiler/bin:$PATH

fetch_for_windows() {
    CONDA_OVERRIDE_WIN=10 fetch_from_conda "$@" ||
        { say "Windows' tools come from conda-forge, so this needs micromamba, mamba or conda"; exit 3; }
}

install_epoxy() {
    printf '%s\n' '[binaries]' "c = 'x86_64-w64-mingw32-gcc'" "ar = 'x86_64-w64-mingw32-ar'" \
        '[host_machine]' "system = 'windows'" "cpu_family = 'x86_64'" "cpu = 'x86_64'" \
        "endian = 'little'" > "$1/windows.ini"
    quietly meson setup "$1/built" "$1" --cross-file "$1/windows.ini" --prefix "$BATON_SYSROOT" \
        --buildtype plain --default-library static -Dtests=false
    quietly meson install -C "$1/built"
}

install_zlib() {
    (cd "$1" && CHOST=x86_64-w64-mingw32 quietly ./configure --static --prefix="$BATON_SYSROOT")
    quietly make -C "$1" install
}

# From Debian 13's source, and static. So the view and the wheel need no DLL, and cannot meet another
# copy of one in their caller's process.
build_libraries() {
    local sources=$tools/sources package
    local packages=(glfw3 jansson libepoxy cmocka libwebsockets zlib libpng1.6 libjpeg-turbo)
    local options=("$BATON_SYSROOT" "$toolchain" -DBUILD_SHARED_LIBS=OFF)
    fetch_sources "$sources" trixie "${packages[@]}"
    install_with_cmake "$sources"/glfw3-*/ "${options[@]}" -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
    install_with_cmake "$sources"/jansson-*/ "${options[@]}" -DJANSSON_WITHOUT_TESTS=ON \
        -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF
    install_with_cmake "$sources"/cmocka-*/ "${options[@]}" -DWITH_EXAMPLES=OFF
    install_epoxy "$sources"/libepoxy-*/
    install_libwebsockets "$sources"/libwebsockets-*/ "${options[@]}"
    ln -s libwebsockets_static.a "$BATON_SYSROOT/lib/libwebsockets.a"
    install_zlib "$sources"/zlib-*/
    install_with_cmake "$sources"/libpng1.6-*/ "${options[@]}" -DPNG_{SHARED,TESTS,TOOLS}=OFF \
        -DZLIB_LIBRARY="$BATON_SYSROOT/lib/libz.a"
    install_with_cmake "$sources"/libjpeg-turbo-*/ "${options[@]}" -DENABLE_SHARED=OFF
    for package in "${packages[@]}"; do
        install -D -m 644 "$sources/$package"-*/debian/copyright "$tools/licenses/$package.txt"
    done
    rm -r "$sources"
}

# copy_conda_licenses FOLDER PACKAGES...: each one's record says where it was unpacked.
copy_conda_licenses() {
    local package unpacked
    for package in "${@:2}"; do
        unpacked=$(grep -ohP '"extracted_package_dir": "\K[^"]+' "$1/conda-meta/$package"-[0-9]*.json)
        cp -r "$unpacked/info/licenses" "$tools/licenses/$package"
    done
}

prepare_windows_tools() {
    install_packages "${build_packages[@]:?}" dpkg-dev meson nasm lld-19 zip
    [[ ! -e $tools/complete ]] || return 0
    rm -rf "$tools"
    fetch_for_windows "$tools/compiler" gcc_impl_win-64
    fetch_for_windows "$tools/host" python=3.10 pip wheel scikit-build-core cuda-version=12.9 cuda-nvcc-impl \
        cuda-driver-dev cuda-nvtx-dev
    fetch_for_windows "$tools/target" --platform win-64 python=3.13 libtiff libwebp-base lcms2
    # The host's include folder has Linux's C library too, so only these are taken from it.
    cp -r /usr/include/{vulkan,vk_video,cglm,stb,volk.[ch]} "$BATON_SYSROOT/include"
    say "building the libraries for Windows"
    build_libraries
    copy_conda_licenses "$tools/compiler" mingw-w64-ucrt-x86_64-{crt,winpthreads}-git
    copy_conda_licenses "$tools/target" lcms2 lerc libdeflate liblzma libtiff libwebp-base vc14_runtime zstd
    touch "$tools/complete"
}
