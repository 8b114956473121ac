# shellcheck shell=bash
# The Debian packages that each command of ./dev needs, and how they are installed.

declare -A packages=(
    [build]="g++ cmake ninja-build pkgconf libstb-dev libpng-dev nlohmann-json3-dev
             libb64-dev libdraco-dev libmeshoptimizer-dev libwebp-dev
             libcli11-dev libfmt-dev libtbb-dev libfast-float-dev libutfcpp-dev"
    [demo]="fonts-lato"
    [images]="pngquant webp"
    [test]="libgtest-dev libgeos-dev libbox2d-dev libbullet-dev python3 nodejs assimp-testmodels"
    [sanitize]="clang-19 libclang-rt-19-dev"
    [wasm]="clang-22 lld-22 llvm-22 wasi-libc libc++-22-dev-wasm32 libclang-rt-22-dev-wasm32 binaryen"
    [emscripten]="emscripten"
    [js]="nodejs python3"
    [browser]="chromium"
    [csharp]="mono-mcs libmono-system-core4.0-cil python3"
    [package]="python3 g++-mingw-w64-x86-64-posix"
    [macos]="llvm-14"
    [libcxx]="clang-19 libc++-19-dev libc++abi-19-dev"
    [git]="git"
    [arm64]="g++-aarch64-linux-gnu"
    [qemu]="qemu-user"
    [wine]="wine wine64"
    [lint]="git clang-format-19 clang-tidy-22 shellcheck mypy flake8"
    [bench]="libbenchmark-dev"
    [bench.carve]=""
    [bench.cut]="libpolyclipping-dev libboost-dev libgmp-dev libmpfr-dev"
    [bench.growth]=""
    [bench.frame]=""
    [bench.hit]="libembree-dev"
    [bench.models]=""
    [bench.slice]="libboost-dev libgmp-dev libmpfr-dev"
    [bench.structure]=""
    [bench.voxel]="libopenvdb-dev libboost-dev"
    [bench.web]=""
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

# need_newer_peers GROUP: installs the peers of a group of benchmarks that are quicker than Debian's versions.
need_newer_peers() {
    case $1 in
        # CGAL is only headers, and uses Debian's Boost and GMP.
        cut | slice) need_conda cgal cgal-cpp=6.2.1 --no-deps ;;
    esac
}

# need_conda FOLDER PACKAGE=VERSION [OPTION...]: installs a package of conda-forge into build/peers/FOLDER.
need_conda() {
    local prefix=$PWD/build/peers/$1
    compgen -G "$prefix/conda-meta/${2/=/-}-*.json" >/dev/null && return
    if ! command -v micromamba >/dev/null; then
        echo "./dev: this needs $2 from conda-forge. Put micromamba on the PATH, and it will be installed." >&2
        exit 1
    fi
    echo "Installing $2" >&2
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2
}
