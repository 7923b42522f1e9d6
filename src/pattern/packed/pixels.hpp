/// Drawing at a cell a pixel.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// The eight pixels of each byte of cells.
inline constexpr auto lit_pixels = [] {
    std::array<Word, 256> table{};
    for (unsigned bits = 0; bits < table.size(); ++bits) {
        std::array<std::uint8_t, 8> eight{};
        for (unsigned i = 0; i < eight.size(); ++i) {
            eight[i] = ((bits >> i) & 1U) * 255;
        }
        table[bits] = std::bit_cast<Word>(eight);
    }
    return table;
}();

/// Overwrites 64 pixels for each word.
inline void draw_words(std::span<const Word> words, std::uint8_t* pixels) {
    const auto* cells = reinterpret_cast<const std::uint8_t*>(words.data());
    for (std::size_t word = 0; word < words.size(); ++word) {
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < sizeof(Word); ++byte, pixels += 8) {
            std::memcpy(pixels, &lit_pixels[*cells++], 8);
        }
    }
}

/// Lights pixel i for each bit i of `cells`, and leaves the others. No such bit lies past `pixels`.
inline void draw_cells(Word cells, std::span<std::uint8_t> pixels) {
    if (pixels.size() < word_bits) {
        for (; cells != 0; cells &= cells - 1) {
            pixels[std::countr_zero(cells)] = 255;
        }
        return;
    }
    const auto light_half = [](Word half, std::uint8_t* first) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < word_bits / 2; i += 8) {
            Word eight = 0;
            std::memcpy(&eight, first + i, sizeof eight);
            eight |= lit_pixels[(half >> i) & 255U];
            std::memcpy(first + i, &eight, sizeof eight);
        }
    };
    light_half(cells, pixels.data());
    if (const Word high = cells >> 32U; high != 0) {
        light_half(high, &pixels[word_bits / 2]);
    }
}

} // namespace vivace::detail
