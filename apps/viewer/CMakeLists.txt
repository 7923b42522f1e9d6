# The session and its server. web/ is a project of its own, for another compiler.
find_package(nlohmann_json CONFIG REQUIRED)

add_library(vivace-viewer STATIC)
vivace_configure_target(vivace-viewer)
vivace_embed_texts(vivace-viewer page_files.hpp ${CMAKE_CURRENT_SOURCE_DIR}/page/*)
vivace_add_sources(vivace-viewer session)
vivace_add_sources(vivace-viewer server)
target_include_directories(vivace-viewer PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(vivace-viewer PUBLIC vivace PRIVATE nlohmann_json::nlohmann_json)
# Messages are tiny: the JSON and HTTP libraries take far longer to optimise than to run.
target_compile_options(vivace-viewer PRIVATE -O0)
