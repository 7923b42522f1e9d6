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
# Boost 1.74 does not know that libc++ has dropped std::result_of.
target_compile_definitions(vivace-viewer PRIVATE
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:BOOST_ASIO_HAS_STD_INVOKE_RESULT>)
# With Windows' completion ports, Asio cannot wait for a listener to be ready.
target_compile_definitions(vivace-viewer PRIVATE $<$<PLATFORM_ID:Windows>:BOOST_ASIO_DISABLE_IOCP>)
