# shellcheck shell=bash
# What the scripts share. Everything here prints to stderr, leaving stdout to the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:$root/.micromamba/bin # See explain_how_to_get_conda.

# shellcheck disable=SC2034 # The scripts that source this file use them.
{
    build_packages=(build-essential cmake pkgconf glslang-tools libvulkan-dev libvulkan-volk-dev
                    libglfw3-dev libx11-dev libwayland-dev libstb-dev libcglm-dev libepoxy-dev
                    libjansson-dev libnuma-dev liblcms2-dev libjpeg-dev libpng-dev libwebp-dev
                    libtiff-dev libheif-dev libopenexr-dev libwebsockets-dev
                    libturbojpeg0-dev mesa-vulkan-drivers libegl1 libopengl0
                    fonts-dejavu-core)
    test_packages=(libcmocka-dev vulkan-validationlayers libgl1-mesa-dri libglx-mesa0 libegl-mesa0
                   xvfb xauth xdotool x11-apps x11-utils openbox weston python3 locales libegl-dev
                   libopengl-dev gcovr imagemagick libheif-examples libjpeg-turbo-progs openexr
                   webp patch python3-dev python3-numpy python3-tk python3-matplotlib python3-pil
                   chromium chromium-driver python3-selenium python3-websocket python3-ipykernel)
    packaging_packages=(git file unzip)
    # One version everywhere, since each formats and warns a little differently.
    lint_packages=(clang-format-19 clang-tidy-19 shellcheck mypy node-typescript
                   eslint node-chalk node-strip-ansi node-text-table)
}

say() {
    echo "baton: $*" >&2
}

install_packages() {
    if ! command -v apt-get > /dev/null; then
        say "no apt-get here, so install your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -x installed > /dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo > /dev/null || { say "no sudo here: install them as root"; return 1; }
        as_root=(sudo)
    fi
    # One broken third-party source fails the update, yet the packages may still install.
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying anyway"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# unpack_package PACKAGE FOLDER: its libraries go there, and nothing is installed.
unpack_package() {
    local work
    work=$(mktemp -d)
    (cd "$work" && quietly apt-get download "$1" && dpkg-deb --extract ./*.deb .)
    mv "$work"/usr/lib/*-linux-gnu "$2"
    rm -r "$work"
}

# fetch_sources WORK RELEASE PACKAGES...: unpacks the source of each there, as PACKAGE-VERSION, from the
# mirrors that apt uses. An empty RELEASE is this machine's own.
fetch_sources() {
    local work=$1 release=${2:-\$(RELEASE)}
    shift 2
    mkdir -p "$work/lists/partial"
    apt-get indextargets --format "deb-src [target=Sources] \$(REPO_URI) $release \$(COMPONENT)" \
        'Created-By: Packages' | sort -u | grep -E 'debian|ubuntu' > "$work/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
               -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
    "${apt[@]}" update &> /dev/null || true # Another's source need not have sources.
    (cd "$work" && quietly "${apt[@]}" source "$@")
}

# install_with_cmake SOURCE PREFIX [CMAKE OPTIONS]
install_with_cmake() {
    quietly cmake -S "$1" -B "$1/built" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$2" "${@:3}"
    quietly cmake --build "$1/built" --parallel "$(nproc)" --target install
}

# The same for libwebsockets, as a static library with no TLS or CGI. Packaged builds all bring TLS along.
install_libwebsockets() {
    install_with_cmake "$@" -DLWS_STATIC_PIC=ON -DDISABLE_WERROR=ON -DLWS_WITHOUT_TESTAPPS=ON \
        -DLWS_WITH_{SHARED,SSL,CGI,HTTP2,LIBCAP,HTTP_BASIC_AUTH}=OFF -DLIBCAP_LIBRARIES=
}

# fetch_from_conda FOLDER PACKAGES...: fails if there is no conda of any kind, or none succeeds.
fetch_from_conda() {
    local folder=$1 conda
    shift
    for conda in micromamba mamba conda; do
        command -v "$conda" > /dev/null || continue
        say "fetching $* from conda-forge into $folder"
        "$conda" create --yes --quiet --prefix "$folder" --override-channels \
            --channel conda-forge "$@" >&2 && return
        rm -rf "$folder"
    done
    return 1
}

# The last thing that a run says, so that it is not lost.
explain_how_to_get_conda() {
    say "$1 can come from conda-forge, with micromamba. This fetches that, and builds again:"
    local platform
    platform=linux-$(uname -m)
    printf '\n    mkdir -p %q && curl -fL %s | tar -xjC %q bin/micromamba && %q\n\n' \
        "$root/.micromamba" "https://micro.mamba.pm/api/micromamba/${platform/x86_64/64}/latest" \
        "$root/.micromamba" "$root/scripts/run" >&2
}

# Debian 12 has no ruff, so it comes from conda-forge, or else from its makers' own Python package.
put_ruff_on_path() {
    PATH=$PATH:$root/.ruff/bin
    command -v ruff > /dev/null || fetch_from_conda "$root/.ruff" ruff || {
        install_packages python3-venv
        python3 -m venv "$root/.ruff"
        "$root/.ruff/bin/pip" install --quiet ruff >&2
    }
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2; return 1; }
}

# lacks FOLDER PACKAGE: whether configuring there found none that will do.
lacks() {
    grep -qs "^BATON_LACKS:.*$2" "$1/CMakeCache.txt"
}

# CUDA 12.9 knows Turing to Blackwell, and its kernels load on older drivers than CUDA 13's do.
fetch_what_is_lacking() {
    local status=1
    if lacks "$1" nvcc && [[ ! -x $root/.cuda/bin/nvcc ]]; then
        fetch_from_conda "$root/.cuda" cuda-version=12.9 cuda-nvcc-impl cuda-driver-dev cuda-nvrtc \
            cuda-nvtx-dev && status=0
    fi
    if lacks "$1" vulkan-headers && [[ ! -d $root/.vulkan ]]; then
        fetch_from_conda "$root/.vulkan" --no-deps vulkan-headers=1.3.231 && status=0
    fi
    return $status
}

# build FOLDER [CMAKE OPTIONS]
build() {
    local folder=$1 said status
    shift
    [[ -x $folder/baton ]] || say "building in $folder"
    while :; do
        status=0
        said=$(cmake -S "$root" -B "$folder" "$@" 2>&1 > /dev/null) || status=$?
        fetch_what_is_lacking "$folder" || break
    done
    [[ -z $said ]] || echo "$said" >&2
    ((status == 0)) && quietly cmake --build "$folder" --parallel "$(nproc)"
}

# The same, with the tests and the examples. Debian 12 has no VMA, which one example uses.
build_with_tests() {
    [[ -d $root/.vma ]] || fetch_from_conda "$root/.vma" --no-deps vulkan-memory-allocator=3.3 ||
        say "VMA cannot be fetched, so the test of its example will fail"
    build "$@" -DBATON_TESTS=ON -DCMAKE_INCLUDE_PATH="$root/.vma/include"
}
