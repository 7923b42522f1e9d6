cmake_minimum_required(VERSION 3.25)
project(vivace VERSION 0.1.0 DESCRIPTION "An exact and fast engine for Conway's Game of Life"
        LANGUAGES CXX)

option(VIVACE_BUILD_APPS "Build the programs" ${PROJECT_IS_TOP_LEVEL})
option(VIVACE_BUILD_TESTS "Build the tests, examples and benchmarks" OFF)
option(VIVACE_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/Helpers.cmake)
add_subdirectory(src)

if(VIVACE_BUILD_APPS)
  vivace_add_subdirectories(apps)
endif()
if(VIVACE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
