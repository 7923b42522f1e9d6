/// Numbers in files, which a run may have taken past what `Integer::parse` allows anyone to type.
#pragma once

#include <vivace/integer.hpp>

#include "core/text/scan.hpp"

namespace vivace::detail {

constexpr std::size_t most_stored_digits = 200'000;
/// A number of this many bits has no more digits than that.
constexpr std::uint64_t most_stored_bits = 664'385;

/// `Integer::parse`, with a higher limit for plain digits.
inline Integer parse_stored_integer(std::string_view text) {
    constexpr std::size_t piece_digits = 50'000;
    if (text.size() <= piece_digits || text.size() > most_stored_digits + 1 ||
        !scan::whole_number(text)) {
        return Integer::parse(text);
    }
    const Integer low = Integer::parse(text.substr(text.size() - piece_digits));
    text.remove_suffix(piece_digits);
    const Integer high = text == "-" || text == "+" ? 0 : parse_stored_integer(text);
    return (high * Integer::parse("1e" + std::to_string(piece_digits))) +
           (text[0] == '-' ? -low : low);
}

} // namespace vivace::detail
