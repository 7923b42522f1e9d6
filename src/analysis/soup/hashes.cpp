#include "analysis/soup/hashes.hpp"

#include <fmt/core.h>
// The interface that replaces these functions loads providers, which takes milliseconds.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/sha.h>

namespace vivace::detail {

std::array<unsigned char, SHA256_DIGEST_LENGTH> sha256(std::string_view text) {
    SHA256_CTX context;
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Init(&context);
    SHA256_Update(&context, text.data(), text.size());
    SHA256_Final(digest.data(), &context);
    return digest;
}

std::string md5(std::string_view text) {
    MD5_CTX context;
    std::array<unsigned char, MD5_DIGEST_LENGTH> digest{};
    MD5_Init(&context);
    MD5_Update(&context, text.data(), text.size());
    MD5_Final(digest.data(), &context);
    std::string digits;
    for (const unsigned char byte : digest) {
        digits += fmt::format("{:02x}", byte);
    }
    return digits;
}

} // namespace vivace::detail
