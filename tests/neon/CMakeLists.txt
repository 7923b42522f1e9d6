# The engines and their tests, cross-compiled for 64-bit Arm and run under qemu (./dev test neon).
# They need only header-only libraries, so no Arm package has to be installed.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1)
project(vivace-neon LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_UNITY_BUILD ON)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests)
cmake_path(GET tests PARENT_PATH root)
include(${root}/cmake/Sources.cmake)

include_directories(${root}/include ${root}/src ${tests})
include_directories(SYSTEM /usr/src/googletest/googletest/include /usr/src/googletest/googletest
                    /usr/src/googletest/googlemock/include /usr/src/googletest/googlemock)
add_compile_options(-ffunction-sections -Wno-psabi)
add_compile_definitions(FMT_HEADER_ONLY)

add_library(vivace STATIC)
foreach(layer platform core pattern kernel engine)
  vivace_add_sources(vivace ${root}/src/${layer})
endforeach()
target_compile_options(vivace PRIVATE -O1)
set(VIVACE_WITH_OPENCL OFF)
include(${root}/src/engine/gpu/dependencies.cmake)

add_executable(test-neon neon_check.cpp
               /usr/src/googletest/googletest/src/gtest-all.cc
               /usr/src/googletest/googlemock/src/gmock-all.cc
               /usr/src/googletest/googlemock/src/gmock_main.cc)
foreach(folder support kernel engine/arena engine/dense engine/matrix engine/sparse engine/hash)
  vivace_add_sources(test-neon ${tests}/${folder})
endforeach()
# Much of the emulated time goes into the oracles, and qemu is slow on a loop that spans two pages.
set_source_files_properties(${root}/src/engine/reference/reference.cpp
                            ${tests}/support/cell_list.cpp
                            PROPERTIES COMPILE_OPTIONS "-O2;-falign-functions=4096")
# The linker takes the gates from here, so the engines would otherwise run them unoptimised.
set_source_files_properties(${tests}/kernel/gates_simd.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(test-neon PRIVATE vivace)
target_link_options(test-neon PRIVATE -static -Wl,--gc-sections)

# Emulation is slow, so the tests are shared between two processes.
enable_testing()
foreach(shard 0 1)
  add_test(NAME neon-${shard} COMMAND test-neon)
  set_tests_properties(neon-${shard} PROPERTIES
                       ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard}")
endforeach()
