# The session and its server. web/ is a project of its own, for another compiler.
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/server/embed.cmake
  DEPENDS ${page_files} server/embed.cmake
  COMMENT "Embedding the viewer's page"
  VERBATIM)

add_library(vivace-viewer STATIC ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
vivace_configure_target(vivace-viewer)
vivace_add_sources(vivace-viewer session)
vivace_add_sources(vivace-viewer server)
target_include_directories(vivace-viewer PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(vivace-viewer PUBLIC vivace PRIVATE nlohmann_json::nlohmann_json)
# Messages are tiny: the JSON and HTTP libraries take far longer to optimise than to run.
target_compile_options(vivace-viewer PRIVATE -O0)
