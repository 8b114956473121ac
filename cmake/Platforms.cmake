# What single platforms need in order to run Sunder, or to give the same bits as the others.
include(CheckCXXCompilerFlag)

# In WebAssembly, relocatable code is larger and slower. Elsewhere the libraries need it, to go into a shared one.
if(EMSCRIPTEN OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
    set(sunder_webassembly ON)
    set(sunder_relocatable OFF)
else()
    set(sunder_webassembly OFF)
    set(sunder_relocatable ON)
endif()

function(sunder_fit_platform target)
    # Every engine that has SIMD has the other two.
    if(sunder_webassembly)
        target_compile_options(${target} PRIVATE -msimd128 -mnontrapping-fptoint -msign-ext)
    endif()

    # GCC for Windows spills AVX registers with aligned moves, to a stack that it does not align (GCC bug 54412).
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
        check_cxx_compiler_flag(-Wa,-muse-unaligned-vector-move SUNDER_HAS_UNALIGNED_MOVES)
        if(SUNDER_HAS_UNALIGNED_MOVES)
            target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
        else()
            message(WARNING "Building ${target} without SIMD, which MinGW can use safely only with binutils 2.38.")
            target_compile_definitions(${target} PRIVATE SUNDER_NO_SIMD)
        endif()
    endif()

    # It checks formats against Microsoft's old printf, though C++ code gets MinGW's own, which knows %zu.
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -Wno-format)
    endif()

    # The x87 unit keeps more digits than a float or a double has.
    if(NOT MSVC AND NOT sunder_webassembly AND CMAKE_SIZEOF_VOID_P EQUAL 4
       AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|x86_64|AMD64)$")
        target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
    endif()

    # Android 15 may use 16 KB pages, and then loads only libraries that are aligned to them.
    if(ANDROID)
        target_link_options(${target} PRIVATE LINKER:-z,max-page-size=16384)
    endif()
endfunction()
