# shellcheck shell=bash
# What the package tests share. Each works in a folder of its own, and $source is the checkout.
set -Eeuo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "line $LINENO failed with $?: $BASH_COMMAND" >&2' ERR
cd "$work"

# documented PAGE START: the command of that page that starts so, to be run as it is written.
documented() {
    grep -m 1 -oP "^    \K\Q$2\E.*" "${source:?}/$1"
}

# copy_checkout FOLDER: a repository of the source alone, as a clone has it.
copy_checkout() {
    git init --quiet "$1"
    cp -r "$source"/{*.md,CMakeLists.txt,LICENSE,pyproject.toml,app,assets,cmake,docs,examples} \
        "$source"/{interop,kernels,python,scripts,shaders,tests,third_party} "$1"
    commit_all "$1"
}

commit_all() {
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
        commit --quiet -m test
}
