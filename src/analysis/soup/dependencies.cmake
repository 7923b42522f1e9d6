# Loading the shared libcrypto takes longer than a whole small job, so where there is a static one,
# the few objects behind SHA256_Init, _Update and _Final are linked in.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
cmake_path(GET OPENSSL_CRYPTO_LIBRARY PARENT_PATH crypto_folder)
find_library(VIVACE_CRYPTO_LIBRARY NAMES libcrypto.a crypto HINTS ${crypto_folder} REQUIRED)
target_include_directories(vivace SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
target_link_libraries(vivace PRIVATE ${VIVACE_CRYPTO_LIBRARY})
