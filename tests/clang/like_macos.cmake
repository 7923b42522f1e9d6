# The `clang` preset includes this. It makes Linux as like macOS as a build can: Clang 19 and its
# libc++, which Xcode 16.3 has, with macOS's integer types and its small stacks for threads.
set(like_macos ${CMAKE_CURRENT_LIST_DIR}/like_macos)
add_compile_options("SHELL:-include ${like_macos}.hpp")

# Debian's C++ libraries are built for libstdc++. CaDiCaL's interface shows none of its types, and
# the others are compiled again.
include(FetchContent)
FetchContent_Declare(GTest SOURCE_DIR /usr/src/googletest SYSTEM OVERRIDE_FIND_PACKAGE)
set(INSTALL_GTEST OFF)
block()
  set(CMAKE_CXX_FLAGS_RELEASE -O0)
  FetchContent_MakeAvailable(GTest)
endblock()
set(VIVACE_STATIC_RUNTIME OFF CACHE INTERNAL "")
add_library(like-macos OBJECT ${like_macos}.cpp ${PROJECT_SOURCE_DIR}/apps/cli/fmt_code.cpp)
link_libraries(like-macos)
# In this order, so that libc++ handles every exception.
set(CMAKE_CXX_STANDARD_LIBRARIES "-lc++ -l:libstdc++.so.6")

# To save time, what the tests spend little time in is not optimised, and they share one parse of
# GoogleTest and libc++.
function(save_time)
  foreach(layer job platform render)
    set_source_files_properties(
      ${PROJECT_BINARY_DIR}/src/CMakeFiles/vivace.dir/Unity/unity_src_${layer}_cxx.cxx
      TARGET_DIRECTORY vivace PROPERTIES COMPILE_OPTIONS -O0)
  endforeach()
  foreach(target vivace-frame vivace-commands vivace-cli)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  get_directory_property(tests DIRECTORY tests TESTS)
  list(POP_FRONT tests first)
  target_precompile_headers(${first} PRIVATE <gmock/gmock.h> <filesystem> <fstream> <random>
                            <ranges> <vivace/vivace.hpp>)
  foreach(test IN LISTS tests)
    target_precompile_headers(${test} REUSE_FROM ${first})
  endforeach()
endfunction()
cmake_language(DEFER CALL save_time)
