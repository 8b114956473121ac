# shellcheck shell=bash
# The Debian packages that each command of ./dev needs, and how they are installed.

declare -A packages=(
    [build]="g++ cmake ninja-build pkgconf libtinygltf-dev libtinyobjloader-dev libstb-dev nlohmann-json3-dev
             libcli11-dev libfmt-dev libtbb-dev"
    [demo]="fonts-lato"
    [images]="pngquant webp"
    [test]="libgtest-dev libgeos-dev libbox2d-dev libbullet-dev python3 nodejs assimp-testmodels"
    [sanitize]="clang-19 libclang-rt-19-dev"
    [wasm]="emscripten"
    [js]="nodejs python3"
    [browser]="chromium"
    [csharp]="mono-mcs libmono-system-core4.0-cil python3"
    [package]="python3 g++-mingw-w64-x86-64-posix"
    [git]="git"
    [arm64]="g++-aarch64-linux-gnu"
    [qemu]="qemu-user"
    [wine]="wine wine64"
    [lint]="git clang-format-19 clang-tidy-19 shellcheck mypy flake8"
    [bench]="libbenchmark-dev"
    [bench.cut]="libpolyclipping-dev libboost-dev libcgal-dev"
    [bench.growth]=""
    [bench.frame]=""
    [bench.hit]="libembree-dev"
    [bench.slice]="libcgal-dev"
    [bench.voxel]="libopenvdb-dev libboost-dev"
    [bench.web]="emscripten"
)

# need GROUP...: installs whatever those groups lack. On a system without apt it names them and goes on.
need() {
    local group name wanted=() missing=()
    for group in "$@"; do
        for name in ${packages[$group]}; do wanted+=("$name"); done
    done
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: ${wanted[*]}" >&2
        return
    fi
    for name in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# need_npm FOLDER: installs the folder's npm packages, if its lock file is newer than they are.
need_npm() {
    [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
    command -v npm >/dev/null || { packages[npm]=npm && need npm; }
    (cd "$1" && npm ci --no-audit --no-fund --loglevel=error >&2)
}
