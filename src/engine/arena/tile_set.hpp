#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/topology.hpp"

namespace vivace::detail {

/// Some of the arena's 64 x 192 tiles. They come in three bands of 64 x 64, with a word to a strip.
struct TileSet {
    static constexpr int strips = 64;
    static constexpr int rows = 192;

    struct Band {
        /// Bit y of word x is the tile in strip x.
        std::array<std::uint64_t, strips> tiles{};
        /// Which words are not 0.
        std::uint64_t used = 0;

        void add(std::int64_t strip, std::uint64_t more) {
            tiles[strip] |= more;
            used |= std::uint64_t{more != 0} << strip;
        }
    };

    std::array<Band, rows / 64> bands{};

    /// Bit 0 of `more` is the tile `top`, and the others are those below it.
    void add(Point top, std::uint64_t more) {
        const std::size_t band = top.y / 64;
        bands[band].add(top.x, more << (top.y % 64));
        if (band + 1 < bands.size()) {
            bands[band + 1].add(top.x, more >> 1U >> (63 - (top.y % 64)));
        }
    }
    /// The 64 tiles from `top` down, likewise.
    std::uint64_t from(Point top) const {
        const std::size_t band = top.y / 64;
        const std::uint64_t below = band + 1 < bands.size() ? bands[band + 1].tiles[top.x] : 0;
        return bands[band].tiles[top.x] >> (top.y % 64) | below << 1U << (63 - (top.y % 64));
    }

    bool empty() const { return (bands[0].used | bands[1].used | bands[2].used) == 0; }
    int count() const {
        int total = 0;
        for_each_word([&](Point, std::uint64_t tiles) { total += std::popcount(tiles); });
        return total;
    }
    void clear() {
        for_each_word([&](Point top, std::uint64_t) { bands[top.y / 64].tiles[top.x] = 0; });
        for (Band& band : bands) {
            band.used = 0;
        }
    }

    /// Calls `visit(top, tiles)` for each word that is not 0.
    template <class Visit>
    void for_each_word(const Visit& visit) const {
        std::int64_t top = 0;
        for (const Band& band : bands) {
            for (std::uint64_t left = band.used; left != 0; left &= left - 1) {
                const int x = std::countr_zero(left);
                visit(Point{x, top}, band.tiles[x]);
            }
            top += 64;
        }
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for_each_word([&](Point top, std::uint64_t tiles) {
            for (; tiles != 0; tiles &= tiles - 1) {
                visit(Point{top.x, top.y + std::countr_zero(tiles)});
            }
        });
    }
};

} // namespace vivace::detail
