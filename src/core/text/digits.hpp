/// Numbers in files, which a run may have taken past what `Integer::parse` allows anyone to type.
#pragma once

#include <vivace/integer.hpp>

namespace vivace::detail {

constexpr std::size_t most_stored_digits = 200'000;
/// A number of this many bits has no more digits than that.
constexpr std::uint64_t most_stored_bits = 664'385;

/// `Integer::parse`, with a higher limit for plain digits.
Integer parse_stored_integer(std::string_view text);

} // namespace vivace::detail
