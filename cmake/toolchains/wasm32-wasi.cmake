# WebAssembly with Debian's Clang 22 and its libraries for WASI.
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
# Debian keeps the libraries under this name. Clang prefers a newer one, and says so in every run.
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
add_compile_options(-Wno-deprecated)
add_link_options(-Wno-deprecated)
# Sunder has no use for these, and the module should ask no more of an engine than it must.
add_compile_options(-mno-reference-types)
# CMake before 3.31 has no description of WASI.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
