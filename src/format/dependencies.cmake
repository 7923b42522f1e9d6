find_package(ZLIB REQUIRED)
# libzip would load OpenSSL, which takes longer than a whole small job.
find_path(VIVACE_MINIZIP_INCLUDE minizip/unzip.h REQUIRED)
find_library(VIVACE_MINIZIP_LIBRARY NAMES libminizip.a minizip REQUIRED)
target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_MINIZIP_INCLUDE})
target_link_libraries(vivace PRIVATE ${VIVACE_MINIZIP_LIBRARY} ZLIB::ZLIB)
