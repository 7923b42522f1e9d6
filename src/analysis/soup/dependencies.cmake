# libmd has the digests alone. Starting OpenSSL takes longer than a whole small job.
find_path(VIVACE_MD_INCLUDE sha2.h REQUIRED)
find_library(VIVACE_MD_LIBRARY NAMES libmd.a md REQUIRED)
target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_MD_INCLUDE})
target_link_libraries(vivace PRIVATE ${VIVACE_MD_LIBRARY})
