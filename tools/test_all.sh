# shellcheck shell=bash
# ./dev test --all: takes Sunder into a game in each way, and compares the scripted run between platforms.
# Compiling the core takes nearly all the time, so each build of it serves both purposes.

# expect_output EXPECTED COMMAND...
expect_output() {
    local actual
    actual=$("${@:2}" | tr -d '\r') || { echo "failed: ${*:2}" >&2 && return 1; }
    diff --unified=0 --label expected --label "${*:2}" <(echo "$1") <(echo "$actual") >&2
}

# same_bits WIDEST_PATH COMMAND...: the first argument makes sure that the run tests what it is meant to.
same_bits() {
    expect_output "widest path: $1"$'\n'"$(tail -n +2 <<<"$native_run")" "${@:2}"
    echo "same bits: ${*:2}"
}

run_game() { expect_output $'a piece of volume 2.00\na piece of volume 6.00' "$@"; }

# A block of volume 8 loses a hole of volume 2, and two such blocks fall.
run_demolition() {
    expect_output $'carved to volume 6.00\nshattered into many of volume 6.00\nvolume 12.00 fell' "$@"
}

# demolish_in_csharp SOURCE_FOLDER NATIVE_LIBRARY
demolish_in_csharp() {
    local bin
    need csharp
    bin=$(mktemp -d -p "$outside")
    mcs -langversion:7.2 -unsafe -out:"$bin/Demolish.exe" -recurse:"$1/*.cs" "$outside/game/Demolish.cs"
    cp "$2" "$bin"
    (cd "$bin" && run_demolition mono Demolish.exe)
}

# Several checks read the packages, which are made for the first of them.
package_once() {
    [[ -n $packaged ]] || run_package
    packaged=yes
}

# unpack ARCHIVE: into the folder outside the checkout.
unpack() { (cd "$outside" && cmake -E tar xf "$OLDPWD/$1"); }

# build_game BUILD_FOLDER [OPTION...]
build_game() {
    cmake -S "${game:-$outside/game}" -B "$1" -G Ninja --log-level=WARNING --no-warn-unused-cli \
        -DCMAKE_BUILD_TYPE=Release -DSUNDER_WARNINGS_AS_ERRORS="${CI:-OFF}" "${@:2}" >/dev/null
    cmake --build "$1"
}

check_nehalem() {
    need qemu
    same_bits simd128 qemu-x86_64 -cpu Nehalem build/bin/test_same_bits
}

# Clang with SIMD, from the build that ./dev sanitize makes anyway.
check_clang() {
    need sanitize
    configure sanitize
    cmake --build --preset sanitize --target test_same_bits
    same_bits "$native_path" build/sanitize/bin/test_same_bits
}

# The tree is moved after it is installed, so nothing in it can depend on its prefix.
check_install() {
    local prefix=$outside/prefix bin=$outside/installed/bin flags
    cmake --build --preset release --target sunder_c sunder_cli
    cmake --install build --prefix "$prefix-before" >/dev/null
    mv "$prefix-before" "$prefix"
    "$prefix/bin/sunder" --version

    build_game "$outside/installed" -DCMAKE_PREFIX_PATH="$prefix" -DGAME_IO=ON
    run_game "$bin/cpp_game"
    run_game "$bin/c_game"
    (cd "$outside" && "$bin/io_game")

    read -ra flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs sunder)"
    c++ -std=c++20 "$outside/game/cpp/main.cpp" "${flags[@]}" -o "$bin/cpp_by_pkg_config"
    run_game "$bin/cpp_by_pkg_config"
    read -ra flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs sunder-c)"
    cc -std=c99 "$outside/game/main.c" "${flags[@]}" -o "$bin/c_by_pkg_config"
    run_game env LD_LIBRARY_PATH="$prefix/lib" "$bin/c_by_pkg_config"
}

# Debian's builds of the libraries that these use are for libstdc++, so they can be compiled but not linked.
# The checks `wasm` and `git_url` build the core with libc++, and run it.
check_libcxx() {
    local flags
    need libcxx
    flags="-Iinclude -Isrc -I/usr/include/utf8cpp $(pkg-config --cflags stb draco libpng libwebp)"
    find src/io cli -name '*.cpp' -printf '%h\n' | sort -u | xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I {} sh -c \
        "printf '#include \"%s\"\n' {}/*.cpp | clang++-19 -std=c++20 -stdlib=libc++ -fsyntax-only $flags -x c++ -"
    echo "sunder::io and the command line compile with libc++"
}

# Clang with libc++, as on a Mac, and with no exceptions, RTTI or SIMD.
# It also hides GCC's extensions, so the code takes the paths meant for MSVC.
# It does not optimise, as in a game's debug build, which also saves most of the time.
# It compiles file by file, so a missing include shows, or a name whose meaning changes in a jumbo build.
# The repository is a copy of the working tree, since the native build has its uncommitted changes too.
check_git_url() {
    local repository=$outside/repository bin=$outside/fetched/bin fetched=$outside/fetched/_deps
    need libcxx git
    git init --quiet --initial-branch=main "$repository"
    git -C "$repository" --work-tree="$PWD" add --all
    git -C "$repository" -c user.name=test -c user.email=test@localhost commit --quiet --no-gpg-sign --message=Copy

    build_game "$outside/fetched" -DGAME_GIT_URL="file://$repository" -DGAME_SAME_BITS="$script" \
        -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DSUNDER_C_STATIC=ON -DSUNDER_JUMBO=OFF \
        -DCMAKE_CXX_FLAGS="-stdlib=libc++ -fno-exceptions -fno-rtti -DSUNDER_NO_SIMD -U__GNUC__ -U__SIZEOF_INT128__" \
        -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DGAME_DEMOLISH=ON

    run_game "$bin/cpp_game"
    run_game "$bin/c_game" --no-exceptions
    run_demolition "$bin/cpp_demolish"
    run_demolition "$bin/c_demolish"
    same_bits scalar "$bin/test_same_bits"

    # C# needs a shared library. Linking one from the static ones saves compiling the C interface again.
    clang++-19 -stdlib=libc++ -shared -o "$bin/libsunder.so" -Wl,--whole-archive \
        "$fetched"/sunder-build/src/{c_api/libsunder_c.a,libsunder_core.a} -Wl,--no-whole-archive
    demolish_in_csharp "$fetched/sunder-src/bindings/csharp/src" "$bin/libsunder.so"
}

# refused COMMAND...: it must fail, and give the message of src/base/rounding_check.h.
refused() {
    local output
    if output=$(ulimit -c 0 && "$@" 2>&1) || [[ $output != *"Sunder needs exact rounding"* ]]; then
        echo "not refused for its rounding: $*"$'\n'"$output" >&2
        return 1
    fi
}

# GCC for ARM64 fuses multiply-adds unless it is told not to, as when the sources are built without CMake.
refuse_wrong_rounding() {
    local compile=(aarch64-linux-gnu-g++ -std=c++20 -O2 -Iinclude -Isrc src/base/result.cpp)
    "${compile[@]}" -x c++ - -o "$outside/fused" <<<'int main() {}'
    refused "$@" "$outside/fused"
    refused "${compile[@]}" -fsyntax-only -ffast-math
    echo "fused and fast arithmetic are refused"
}

# With GCC's extensions hidden, Clang takes the NEON lanes that are meant for MSVC.
compare_msvc_lanes() {
    clang++-19 --target=aarch64-linux-gnu -std=c++20 -U__GNUC__ -ffp-contract=off -Iinclude -Isrc -Itests \
        tests/consumers/neon_lanes.cpp -o "$outside/neon_lanes"
    "$@" "$outside/neon_lanes"
    echo "MSVC's NEON lanes equal the scalar ones"
}

# By add_subdirectory, in a game that compiles with -ffast-math, which must not reach Sunder. It does not link with
# that flag, which would turn on flush-to-zero.
check_arm64() {
    local qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu) meanwhile
    need arm64 qemu sanitize
    game=tests/consumers/game build_game build/arm64 --toolchain "$PWD/cmake/toolchains/linux-arm64.cmake" \
        -DGAME_FOLDER="$PWD" -DGAME_SAME_BITS="$script" -DGAME_C=OFF \
        -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG -ffast-math" -DCMAKE_EXE_LINKER_FLAGS=-fno-fast-math
    {
        refuse_wrong_rounding "${qemu[@]}"
        compare_msvc_lanes "${qemu[@]}"
    } &
    meanwhile=$!
    run_game "${qemu[@]}" build/arm64/bin/cpp_game
    same_bits simd128 "${qemu[@]}" build/arm64/bin/test_same_bits
    wait "$meanwhile"
}

# From the archive that ./dev package made.
check_windows() {
    local bin=$outside/windows/bin archive prefix
    need wine
    package_once
    archive=(build/package/*-windows-x86_64.zip)
    prefix=$outside/$(basename "${archive[0]}" .zip)
    unpack "${archive[0]}"
    build_game "$outside/windows" --toolchain "$PWD/cmake/toolchains/windows-x86_64.cmake" \
        -DCMAKE_PREFIX_PATH="$prefix" -DGAME_SAME_BITS="$script"
    cp "$prefix/bin/sunder.dll" "$bin"

    # Without the override Wine offers to download Mono and Gecko.
    local -x WINEPREFIX=$outside/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    run_game wine "$bin/cpp_game.exe"
    run_game wine "$bin/c_game.exe"
    run_demolition wine "$bin/c_demolish.exe"
    same_bits "$native_path" wine "$bin/test_same_bits.exe"
    wineserver -w
}

check_wasm() {
    need emscripten
    configure wasm
    cmake --build --preset wasm
    cmake --install build/wasm --prefix "$outside/wasm-prefix" >/dev/null
    build_game "$outside/wasm" --toolchain "$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake" \
        -Dsunder_DIR="$outside/wasm-prefix/lib/cmake/sunder" -DGAME_SAME_BITS="$script" \
        -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG -DCMAKE_EXE_LINKER_FLAGS=-sSINGLE_FILE
    run_game node "$outside/wasm/bin/cpp_game.js"
    run_demolition node "$outside/wasm/bin/c_demolish.js"
    same_bits simd128 node "$outside/wasm/bin/test_same_bits.js"
}

# Compiling takes nearly all the time, so the core is neither optimised nor built for more than one SIMD path.
check_tsan() {
    local flags=(-fsanitize=thread -gline-tables-only -DSUNDER_NO_SIMD)
    need sanitize
    configure core -B build/tsan -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Tsan -DCMAKE_CXX_FLAGS="${flags[*]}"
    cmake --build build/tsan --target sunder
    clang++-19 -std=c++20 "${flags[@]}" -Iinclude -Isrc tests/threads/main.cpp build/tsan/src/libsunder_core.a \
        -o build/tsan/threads
    # A race is reported only if the earlier access is still in its thread's history, and the default is too short.
    TSAN_OPTIONS='halt_on_error=1 history_size=1000' build/tsan/threads
}

check_js() {
    run_js_tests
    cmake --build build/npm --target test_same_bits
    python3 tools/shrink_wasm.py build/npm/bin/test_same_bits "$outside/same_bits.wasm"
    same_bits simd128 node --no-warnings tests/same_bits/run_wasi.mjs "$outside/same_bits.wasm"
}

# C++ and C take the Linux archive, and C# takes the sources and the library in the Unity package.
check_packages() {
    local archive runtime=$outside/package/Runtime
    package_once
    python3 tests/consumers/packages_test.py

    archive=(build/package/*-linux-x86_64.tar.gz)
    unpack "${archive[0]}"
    build_game "$outside/unpacked" -DCMAKE_PREFIX_PATH="$outside/$(basename "${archive[0]}" .tar.gz)" \
        -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DGAME_DEMOLISH=ON
    run_demolition "$outside/unpacked/bin/cpp_demolish"
    run_demolition "$outside/unpacked/bin/c_demolish"

    unpack build/package/*.tgz
    demolish_in_csharp "$runtime/Core" "$runtime/Plugins/Linux/x86_64/libsunder.so"
}

check_csharp() {
    source tools/csharp.sh
    run_csharp_tests
}

check_unity() {
    source tools/unity.sh
    run_unity_tests
}

all_checks=(csharp unity packages install nehalem clang tsan libcxx git_url arm64 windows wasm js playground)

# run_all_tests [CHECK...]: with no check named, the ordinary tests and then every check.
run_all_tests() {
    local check checks=("$@") script=$PWD/tests/same_bits native_run native_path packaged=
    for check in "$@"; do
        [[ " ${all_checks[*]} " == *" $check "* ]] && continue
        echo "./dev: there is no check '$check'; there are: ${all_checks[*]}" >&2
        exit 2
    done
    if (($# == 0)); then
        checks=("${all_checks[@]}")
        run_tests release
    fi

    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cp -R tests/consumers/game "$outside"

    configure release
    cmake --build --preset release --target test_same_bits
    native_run=$(build/bin/test_same_bits)
    native_path=$(sed -n 's/^widest path: //p' <<<"$native_run")
    echo "$native_run"
    for check in "${checks[@]}"; do
        echo "== $check, after $SECONDS s"
        "check_$check"
    done
    echo "== all passed, after $SECONDS s"
}
