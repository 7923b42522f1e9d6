/// The soup generator, which never changes.
///
/// The seed's SHA-256 keys an endless field of random cells, in which any word can be computed from
/// its position alone. A soup is the field's top-left corner. Under a symmetry, each cell copies
/// the first of its images in reading order. So any band of rows can be made on its own.
///
/// Let H be that hash, and T the density times 2^32, rounded to the nearest whole number, halves
/// upward. A 16 x 16 soup with T = 2^31 is Catagolue's: H gives two bytes for each row from the
/// top, the most significant bit leftmost. Any other comes from this field, with arithmetic modulo
/// 2^64:
///
///     splitmix(s, i):  z = s + (i + 1) * 0x9E3779B97F4A7C15
///                      z = (z xor z >> 30) * 0xBF58476D1CE4E5B9
///                      z = (z xor z >> 27) * 0x94D049BB133111EB
///                      return z xor z >> 31
///
///     K0, K1 = bytes 0 to 7 and 8 to 15 of H, most significant first
///     row    = splitmix(K0, y) xor K1
///     d[j]   = bit (x mod 64) of splitmix(row, 32 * floor(x / 64) + j), for j = 0 to 31
///     cell (x, y) is alive if the binary number d[0] d[1] ... d[31] is less than T
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <vivace/soup.hpp>

#include "analysis/soup/hashes.hpp"
#include "analysis/soup/symmetry.hpp"
#include "core/orientation.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Throws `Error` unless the density and the symmetry suit the size.
void check_soup(std::int64_t width, std::int64_t height, const SoupOptions& options);

/// The cells of `vivace::soup`, for a request that `check_soup` allows.
Shape list_soup(std::int64_t width, std::int64_t height, const SoupOptions& options);

/// Makes a soup that fills a board.
class SoupSource {
public:
    /// Reads the seed, density and symmetry, and calls `check_soup`.
    SoupSource(std::int64_t width, std::int64_t height, const SoupOptions& options);

    /// Makes `count` rows from row `first`. Safe on several threads at once.
    Bitmap rows(std::int64_t first, std::int64_t count) const;

private:
    Word field_word(std::int64_t y, std::int64_t index) const;
    Word field_bits(std::int64_t x, std::int64_t y) const;

    Point image(Orientation orientation, Point cell) const;
    /// Which member of the group gives the first image in reading order.
    std::size_t first_image(Point cell) const;
    /// The cells from `low` to `high`, which are at most 64 x 64.
    Tile symmetric_tile(Point low, Point high) const;
    Tile oriented_tile(Orientation orientation, Point corner) const;

    std::int64_t width_;
    std::int64_t height_;
    std::span<const Orientation> group_;
    Sha256 digest_;
    std::uint64_t threshold_ = 0; // The density, in units of 2^-32.
    std::array<std::uint64_t, 2> key_{};
    bool is_catagolue_ = false;
};

} // namespace vivace::detail
