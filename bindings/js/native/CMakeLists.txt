# sunder.wasm: the C interface as a module that stands alone, with none of Emscripten's JavaScript.
enable_language(C)

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/sunder/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports _malloc _free)
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "sunder_[a-z0-9_]+\\(" functions "${text}")
    list(TRANSFORM functions REPLACE "(.*)\\(" "_\\1")
    list(APPEND exports ${functions})
endforeach()
list(REMOVE_DUPLICATES exports)
list(JOIN exports "," exports)

add_executable(sunder_js glue.c)
set_target_properties(sunder_js PROPERTIES OUTPUT_NAME sunder SUFFIX .wasm)
target_compile_options(sunder_js PRIVATE -msimd128 -mbulk-memory -Wall -Wextra)
target_link_libraries(sunder_js PRIVATE sunder::c)
# The runtime grows the memory itself, in large steps and up to the host's limit. Emscripten takes the imports
# of glue.c for undefined symbols; a real one would stop the module from loading.
target_link_options(sunder_js PRIVATE
    --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=8MB -sTOTAL_STACK=2MB
    -sEXPORTED_FUNCTIONS=${exports} -Wl,--wrap=emscripten_resize_heap
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
# The code is compiled for speed already, so the linker's passes can aim for size.
target_link_options(sunder_js PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)
# Merging a large function into its only caller saves next to no time, and the result compresses less well.
target_link_options(sunder_js PRIVATE
    $<$<NOT:$<CONFIG:Debug>>:-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=200>)
