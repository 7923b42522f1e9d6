find_package(PkgConfig REQUIRED)
# Debian's cpp-httplib is a library; conda-forge's is the header alone, with no pkg-config file.
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(NOT TARGET PkgConfig::httplib)
  find_path(VIVACE_HTTPLIB_INCLUDE httplib.h REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_include_directories(PkgConfig::httplib INTERFACE ${VIVACE_HTTPLIB_INCLUDE})
endif()
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${page_files} embed.cmake
  COMMENT "Embedding the viewer's page"
  VERBATIM)

add_library(vivace-viewer STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
vivace_configure_target(vivace-viewer)
vivace_add_sources(vivace-viewer ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(vivace-viewer PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(vivace-viewer PUBLIC vivace
                      PRIVATE PkgConfig::httplib nlohmann_json::nlohmann_json)
# Their messages are tiny: the two libraries take far longer to optimise than to run.
set_source_files_properties(api.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O0)
