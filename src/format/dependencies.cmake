find_package(ZLIB REQUIRED)
target_link_libraries(vivace PRIVATE ZLIB::ZLIB)
