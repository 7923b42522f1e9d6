/// The two hashes that Catagolue's soups and labels are defined by.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace vivace::detail {

using Sha256 = std::array<unsigned char, 32>;
Sha256 sha256(std::string_view text);
/// In hexadecimal.
std::string md5(std::string_view text);

} // namespace vivace::detail
