#include "analysis/soup/hashes.hpp"

#include <cstdint>

#include <md5.h>
#include <sha2.h>

namespace vivace::detail {

Sha256 sha256(std::string_view text) {
    SHA2_CTX context;
    Sha256 digest{};
    SHA256Init(&context);
    SHA256Update(&context, reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
    SHA256Final(digest.data(), &context);
    return digest;
}

std::string md5(std::string_view text) {
    std::array<char, MD5_DIGEST_STRING_LENGTH> digits{};
    return MD5Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), digits.data());
}

} // namespace vivace::detail
