# The core, which needs only the standard library.
sunder_find_sources(sources
    base geometry mesh polygon fill prepared solid pieces convex slice carve fracture structure hit dent cut
    voxel voxel_mesh voxel_import)

add_library(sunder STATIC ${sources})
sunder_configure(sunder)
set_target_properties(sunder PROPERTIES
    POSITION_INDEPENDENT_CODE ${sunder_relocatable} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(sunder PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
if(NOT MSVC)
    target_compile_options(sunder PRIVATE -Wconversion -Wno-sign-conversion)
endif()
add_library(sunder::sunder ALIAS sunder)
# The plain name goes to the C library.
set_target_properties(sunder PROPERTIES OUTPUT_NAME sunder_core)
