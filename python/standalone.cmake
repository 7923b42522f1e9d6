# For the wheels of a release: on every system they link the same libraries as the Windows zip does,
# statically, and so need nothing else. `tools/windows/windows.sh libraries` gathers their sources.
enable_language(C)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(WIN32)
  enable_language(RC)
  include(${root}/tools/windows/program.cmake)
endif()
set(debian_root ${root}/build/sources/debian)
include(${root}/tools/windows/libraries.cmake)

target_compile_definitions(png PRIVATE PNG_ARM_NEON_OPT=0) # Its files for Arm are not compiled.
if(APPLE)
  # Without this header, libmd does not use aliases, which Apple's object files lack.
  target_compile_definitions(md PRIVATE LIBMD_LOCAL_LINK_H)
  # These take TARGET_OS_MAC, which Xcode 16.3 predefines, for the Mac OS of the 1990s.
  foreach(library z png)
    target_compile_options(${library} PRIVATE -fno-define-target-os-macros)
  endforeach()
endif()

install(DIRECTORY ${sources}/licenses DESTINATION ${SKBUILD_METADATA_DIR})
