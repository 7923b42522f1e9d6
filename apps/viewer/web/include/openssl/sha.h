/// OpenSSL is not built for WebAssembly. This gives the three calls that soups make to Boost.Hash2.
#pragma once

#include <algorithm>
#include <cstddef>

#include <boost/hash2/sha2.hpp>

using SHA256_CTX = boost::hash2::sha2_256;
constexpr std::size_t SHA256_DIGEST_LENGTH = 32;

inline void SHA256_Init(SHA256_CTX* context) {
    *context = {};
}

inline void SHA256_Update(SHA256_CTX* context, const void* bytes, std::size_t size) {
    context->update(bytes, size);
}

inline void SHA256_Final(unsigned char* digest, SHA256_CTX* context) {
    std::ranges::copy(context->result(), digest);
}
