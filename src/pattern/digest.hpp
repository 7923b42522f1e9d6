/// The sum of a^x * b^y over the live cells, modulo a prime.
///
/// Moving cells multiplies their digest by a power, and the digests of parts add up. So a bitmap
/// is summed a byte at a time from tables, a quadtree a distinct square at a time, and a board that
/// is spread over machines a part at a time.
///
/// The prime p is 2^61 - 2373, the largest below 2^61 for which (p - 1) / 2 is prime too. a and b
/// are its first primitive roots from floor(2^60 * sqrt(2)) and floor(2^60 * sqrt(3)), so their
/// powers, negative ones too, repeat only every p - 1 cells. Both 2 and 10 are primitive roots of
/// (p - 1) / 2, so positions such as 2^k and 10^k, where long runs end, do not coincide for any k
/// within reach.
#pragma once

#include <cstdint>

#include "pattern/packed/patch.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {

constexpr std::uint64_t digest_prime = 2305843009213691579;
constexpr std::uint64_t digest_base_x = 1630477228166597779;
constexpr std::uint64_t digest_base_y = 1996918623117814389;

std::uint64_t digest_of(const Patch& patch);
std::uint64_t digest_of(const Tree& tree);

/// The digest of two sets of cells together, if they have no cell in common.
constexpr std::uint64_t add_digests(std::uint64_t a, std::uint64_t b) {
    return (a + b) % digest_prime;
}

} // namespace vivace::detail
