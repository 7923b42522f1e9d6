# What every build for Windows needs. Include it before the targets are made.

# On Windows GCC does not align the stack for AVX, though it writes code as if it did.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>")
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN)
# Each thread gets the stack that it has on Linux.
add_link_options(-static -s LINKER:--stack,8388608,--no-insert-timestamp)

file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${CMAKE_CURRENT_LIST_DIR}/vivace.manifest\"\n")
add_library(manifest OBJECT ${PROJECT_BINARY_DIR}/manifest.rc)
set_source_files_properties(${PROJECT_BINARY_DIR}/manifest.rc
                            PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/vivace.manifest)
cmake_language(DEFER CALL target_link_libraries vivace-cli PRIVATE manifest mswsock)
