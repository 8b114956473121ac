# The scripted run. tests/consumers/game builds it too, for other platforms, so it needs only sunder::sunder.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_same_bits ${sources})
target_link_libraries(test_same_bits PRIVATE sunder::sunder)
# For the hash, the random numbers and the choice of a SIMD path.
target_include_directories(test_same_bits PRIVATE ../../src)
# The script's own arithmetic must round as written too. Nearly all the time goes to compiling it.
if(NOT MSVC)
    target_compile_options(test_same_bits PRIVATE -fno-fast-math -ffp-contract=off -O0 -Wall -Wextra
        -Wno-missing-field-initializers)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(test_same_bits PRIVATE /clang:-ffp-contract=off)
endif()
set_target_properties(test_same_bits PROPERTIES UNITY_BUILD ON)
if(EMSCRIPTEN)
    target_link_options(test_same_bits PRIVATE -O0 -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSINGLE_FILE)
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
    find_package(Threads REQUIRED)
    target_link_libraries(test_same_bits PRIVATE Threads::Threads)
endif()
add_test(NAME same_bits COMMAND test_same_bits)
