/// As sha.h, for MD5.
#pragma once

#include <algorithm>
#include <cstddef>

#include <boost/hash2/md5.hpp>

using MD5_CTX = boost::hash2::md5_128;
constexpr std::size_t MD5_DIGEST_LENGTH = 16;

inline void MD5_Init(MD5_CTX* context) {
    *context = {};
}

inline void MD5_Update(MD5_CTX* context, const void* bytes, std::size_t size) {
    context->update(bytes, size);
}

inline void MD5_Final(unsigned char* digest, MD5_CTX* context) {
    std::ranges::copy(context->result(), digest);
}
