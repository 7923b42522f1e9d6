# Vivace for Windows: its libraries, the program, the Python module and the tests, all linked
# statically. This is a project of its own, which windows.sh configures for a cross-compiler.
cmake_minimum_required(VERSION 3.25)
project(vivace-windows LANGUAGES C CXX RC)
file(REAL_PATH ${PROJECT_SOURCE_DIR}/../.. root)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(program.cmake)
include(libraries.cmake)

set(CMAKE_UNITY_BUILD ON)
set(VIVACE_BUILD_APPS ON)
set(VIVACE_BUILD_TESTS ON)
set(VIVACE_WITH_MPI OFF)
set(VIVACE_STATIC_RUNTIME OFF) # All is static already.
add_subdirectory(${root} vivace EXCLUDE_FROM_ALL)
get_directory_property(version DIRECTORY ${root} DEFINITION vivace_VERSION)

# The module keeps to the stable interface, python3.dll. CMake's and nanobind's own searches would
# have to run that Python.
file(GLOB bindings CONFIGURE_DEPENDS ${root}/python/bindings/*.cpp)
add_library(module MODULE ${bindings} ${VIVACE_NANOBIND}/src/nb_combined.cpp)
set_source_files_properties(${VIVACE_NANOBIND}/src/nb_combined.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-strict-aliasing)
set_target_properties(module PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .pyd UNITY_BUILD_BATCH_SIZE 0)
set(python ${root}/build/windows-python)
target_include_directories(module PRIVATE ${root}/src)
target_include_directories(module SYSTEM PRIVATE ${python}/include ${VIVACE_NANOBIND}/include
                           ${VIVACE_NANOBIND}/ext/robin_map/include)
target_compile_definitions(module PRIVATE Py_LIMITED_API=0x030C0000 NB_COMPACT_ASSERTIONS
                           VIVACE_VERSION="${version}")
target_compile_options(module PRIVATE -Os)
target_link_libraries(module PRIVATE vivace::vivace ${python}/libs/python3.lib)
