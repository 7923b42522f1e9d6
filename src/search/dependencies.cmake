find_path(VIVACE_CADICAL_INCLUDE cadical.hpp REQUIRED)
find_library(VIVACE_CADICAL_LIBRARY NAMES libcadical.a cadical REQUIRED)
target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_CADICAL_INCLUDE})
target_link_libraries(vivace PRIVATE ${VIVACE_CADICAL_LIBRARY})
