# What goes into the wheel: the extension module and the `vivace` command. pyproject.toml runs this.
cmake_minimum_required(VERSION 3.25)
project(vivace-python LANGUAGES CXX)

set(VIVACE_PREBUILT "" CACHE PATH "An installation of this very checkout, to use instead of compiling")
option(VIVACE_STANDALONE "Compile the libraries too, for a release" OFF)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(VIVACE_PREBUILT)
  include(${root}/cmake/Conda.cmake)
  find_package(vivace CONFIG REQUIRED PATHS ${VIVACE_PREBUILT} NO_DEFAULT_PATH)
  add_executable(vivace-cli IMPORTED)
  set_target_properties(vivace-cli PROPERTIES IMPORTED_LOCATION ${VIVACE_PREBUILT}/bin/vivace)
else()
  if(VIVACE_STANDALONE)
    include(standalone.cmake)
  endif()
  block()
    set(VIVACE_BUILD_APPS ON)
    set(VIVACE_WITH_MPI OFF)
    set(CMAKE_UNITY_BUILD ON)
    add_subdirectory(${root} vivace EXCLUDE_FROM_ALL)
  endblock()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
find_package(nanobind 2.12 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(_core PRIVATE ${root}/src)
target_compile_definitions(_core PRIVATE VIVACE_VERSION="${SKBUILD_PROJECT_VERSION}")
target_compile_options(_core PRIVATE -Wall -Wextra -Wshadow)
target_link_libraries(_core PRIVATE vivace::vivace)
# Other modules in the process may bring their own versions of what is linked in statically.
target_link_options(_core PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
install(TARGETS _core LIBRARY DESTINATION vivace)

install(PROGRAMS $<TARGET_FILE:vivace-cli> DESTINATION ${SKBUILD_SCRIPTS_DIR})
include(${root}/cmake/Programs.cmake)
vivace_install_manual(vivace-cli vivace ${SKBUILD_DATA_DIR}/share)
