# src/render writes with the first two as well.
find_package(PNG REQUIRED)
find_package(GIF 5.2 REQUIRED)
find_package(JPEG REQUIRED)
target_link_libraries(vivace PRIVATE PNG::PNG GIF::GIF JPEG::JPEG)
