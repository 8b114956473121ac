# shellcheck shell=bash
# Builds, tests and packs the npm package in bindings/js.

# Also checks the types, and writes the declarations that the playground's are checked against.
compile_js() {
    local dist=bindings/js/dist inputs=(bindings/js/src bindings/js/tsconfig.json package-lock.json)
    need js
    if ! printf 'v20.19\n%s\n' "$(node --version)" | sort --check=quiet --version-sort; then
        echo "./dev: this needs Node 20.19 or later, but found $(node --version)" >&2
        exit 1
    fi
    need_npm .
    python3 tools/generate.py --js
    if [[ -f $dist/index.js && -z $(find "${inputs[@]}" -newer $dist/index.js) ]]; then return; fi
    rm -rf $dist/*.js $dist/*.ts $dist/three $dist/generated
    node_modules/.bin/tsc --project bindings/js --noEmitOnError
}

# Builds a WebAssembly that counts its branches, and plays tools/training on it. Sets `profile`.
# That path holds the profile's hash, so other counts change the compiler's flags and all is compiled again.
record_profile() {
    local folder=$PWD/build/npm-counting hash
    local inputs=("$folder/bin" tools/training bindings/js/dist/index.js)
    configure npm -B "$folder"
    cmake --build "$folder" >&2
    if [[ ! -f $folder/profdata || -n $(find "${inputs[@]}" -newer "$folder/profdata") ]]; then
        node_modules/.bin/tsc --project tools/training >&2
        cp tools/training/package.json build/training
        node build/training/main.js "$folder/bin/sunder.wasm" "$folder/profraw"
        rm -f "$folder"/*.profdata
        llvm-profdata-22 merge "$folder/profraw" -o "$folder/profdata"
    fi
    hash=$(sha256sum <"$folder/profdata")
    profile=$folder/${hash:0:16}.profdata
    cp -p "$folder/profdata" "$profile"
}

build_js() {
    local profile
    need build wasm
    compile_js
    record_profile
    configure npm -DSUNDER_PROFILE="$profile"
    cmake --build build/npm
    local linked=build/npm/bin/sunder.wasm shrunk=bindings/js/dist/sunder.wasm
    [[ $shrunk -nt $linked && $shrunk -nt tools/shrink_wasm.py ]] || python3 tools/shrink_wasm.py $linked $shrunk
    cp LICENSE bindings/js
    # The module holds parts of the C library, whose licences ask for their notices to go with it.
    local notices=/usr/share/doc/wasi-libc/copyright
    if [[ -f $notices ]]; then cp $notices bindings/js/dist/wasi-libc-notices.txt; fi
}

# pack_js FOLDER
pack_js() {
    if ! need wasm || ! hash clang-22 wasm-opt 2>/dev/null; then
        echo "Leaving out the npm package, which needs Clang 22 and Binaryen." >&2
        return
    fi
    build_js
    mkdir -p "$1"
    echo "$PWD/$1/$(npm pack --workspace bindings/js --pack-destination "$1" --silent)"
}

run_js_tests() {
    need browser
    build_js
    python3 tools/generate.py --js-layout | clang-22 --target=wasm32-wasi -Wno-deprecated -fsyntax-only -Iinclude -x c -
    node_modules/.bin/vitest run --root bindings/js
}
