# Not RapidJSON's Document, whose released header no longer compiles with GCC 14 or Clang 19.
find_package(nlohmann_json CONFIG REQUIRED)
target_link_libraries(vivace PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
vivace_embed_texts(vivace harness_texts.hpp ${CMAKE_CURRENT_LIST_DIR}/harness/*.*)
