find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)
target_link_libraries(vivace PRIVATE PNG::PNG GIF::GIF)
