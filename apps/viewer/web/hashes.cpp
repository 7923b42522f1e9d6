/// libmd is not built for WebAssembly. Boost.Hash2 needs no building, but Debian 12 lacks it.

#include "analysis/soup/hashes.hpp"

#include <algorithm>

#include <boost/hash2/sha2.hpp>

namespace vivace::detail {

std::array<unsigned char, 32> sha256(std::string_view text) {
    boost::hash2::sha2_256 hash;
    hash.update(text.data(), text.size());
    std::array<unsigned char, 32> digest{};
    std::ranges::copy(hash.result(), digest.begin());
    return digest;
}

} // namespace vivace::detail
