# sunder.wasm: the C interface as a module that stands alone. A page has to download it, so only the code that
# a profile shows to be hot is compiled for speed, and the rest for size.
#
# With no SUNDER_PROFILE, this builds the module that records one. tools/js.sh runs both builds.
enable_language(C)
set(SUNDER_PROFILE "" CACHE FILEPATH "The counts that guide the compiler")

# add_llvm_options(LIST PREFIX OPTION...)
function(add_llvm_options list prefix)
    list(TRANSFORM ARGN PREPEND ${prefix} OUTPUT_VARIABLE options)
    set(${list} ${${list}} ${options} PARENT_SCOPE)
endfunction()

# The counters go in before any inlining, and count only branches. Their names leave out the build's folder.
set(compile -DSUNDER_PROFILE_GUIDED)
add_llvm_options(compile "SHELL:-mllvm -" disable-preinline disable-vp static-func-full-module-prefix=false)
set(link --no-wasm-opt LINKER:--strip-all)

if(SUNDER_PROFILE)
    # What runs this often in a second of the workloads in tools/training is hot. A lower number costs room.
    set(hot 3000000)
    set(tuning
        profile-summary-hot-count=${hot} profile-summary-cold-count=${hot} hot-callsite-threshold=100
        # Elsewhere, a function is inlined only if that takes no more room than its call.
        inline-threshold=0 inlinehint-threshold=0 inlinecold-threshold=0 inline-cold-callsite-threshold=0
        # These passes add code, and gain little that an engine's own compiler does not.
        unroll-runtime=false unroll-allow-partial=false unroll-peel-max-count=0 jump-threading-threshold=0
        enable-pre=false enable-load-pre=false disable-lsr disable-machine-licm)
    # The link-time optimiser vectorises loops, so the compile step need not.
    list(APPEND compile -flto -fprofile-use=${SUNDER_PROFILE} -fno-vectorize)
    add_llvm_options(compile "SHELL:-mllvm -" pgo-cold-func-opt=minsize ${tuning})
    add_llvm_options(link "SHELL:-Wl,-mllvm,-" ${tuning})
    list(APPEND link -flto)
else()
    # Speed does not matter here, and inlining would take most of the time to compile.
    list(APPEND compile -O1 -fprofile-generate)
    add_llvm_options(compile "SHELL:-mllvm -" inline-threshold=-1000 inlinehint-threshold=-1000)
    # tools/training/profile.ts reads the counters, in place of the runtime that Clang expects.
    list(APPEND link LINKER:--allow-undefined LINKER:--export=__llvm_profile_raw_version)
    foreach(section data cnts names)
        list(APPEND link LINKER:--export=__start___llvm_prf_${section},--export=__stop___llvm_prf_${section})
    endforeach()
endif()
target_compile_options(sunder PRIVATE ${compile})
target_compile_options(sunder_c PRIVATE ${compile})

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/sunder/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports --export=malloc --export=free)
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "sunder_[a-z0-9_]+\\(" functions "${text}")
    list(TRANSFORM functions REPLACE "(.*)\\(" "--export=\\1")
    list(APPEND exports ${functions})
endforeach()
list(JOIN exports "," exports)

# The data starts at address 1024, below the stack. `--low-memory-unused` in tools/shrink_wasm.py relies on that.
list(APPEND link LINKER:--no-stack-first,--initial-memory=8388608,-z,stack-size=2097152)

add_executable(sunder_js glue.c)
set_target_properties(sunder_js PROPERTIES OUTPUT_NAME sunder SUFFIX .wasm)
target_compile_options(sunder_js PRIVATE -msimd128 -Wall -Wextra)
target_link_libraries(sunder_js PRIVATE sunder::c)
target_link_options(sunder_js PRIVATE ${link} -mexec-model=reactor LINKER:${exports})

# The scripted run, from the same objects and with the same settings.
add_subdirectory(${PROJECT_SOURCE_DIR}/tests/same_bits same_bits EXCLUDE_FROM_ALL)
target_link_options(test_same_bits PRIVATE ${link})
