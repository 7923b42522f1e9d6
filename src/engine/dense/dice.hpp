/// Random updates: which of the rule's changes are made, and which cells noise then flips.
///
/// Every random number is an output of SplitMix64, which gives its nth at once. Its key and n come
/// from the seed, the generation and the place alone, so neither threads nor the width of vectors
/// nor a pause can matter. Stored runs depend on every detail: docs/random.md has them.
///
/// A cell is chosen if its 32-bit number is below the chance. One output is one binary digit of the
/// numbers of 64 cells. Digits are compared from the top, and each settles half of the cells left,
/// so about eight of the 32 are ever drawn, and none where the rule changes nothing.
///
/// Rare flips are found by the gaps between them. A table of the chances that so many cells in a
/// row escape stands in for a logarithm, whose last bit would differ between platforms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <vivace/integer.hpp>
#include <vivace/random.hpp>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

namespace splitmix {

constexpr Word gamma = 0x9E3779B97F4A7C15;
constexpr Word first_factor = 0xBF58476D1CE4E5B9;
constexpr Word second_factor = 0x94D049BB133111EB;

constexpr Word mix(Word z) {
    z = (z ^ (z >> 30U)) * first_factor;
    z = (z ^ (z >> 27U)) * second_factor;
    return z ^ (z >> 31U);
}

/// Output number `n`, from 0, of the generator that starts at `key`.
constexpr Word draw(Word key, Word n) {
    return mix(key + ((n + 1) * gamma));
}

} // namespace splitmix

class Dice {
public:
    static constexpr unsigned digits = 32;

    /// `random` has been checked, and has its seed. Where the background flashes, a cell that is
    /// left as it is changes its stored bit.
    Dice(const RandomUpdates& random, std::int64_t width, const Integer& generation,
         bool background_flashes);

    /// Takes the bits that the rule would change in whole rows of a bitmap, and leaves those that
    /// do change. Threads may share it.
    void revise(std::int64_t first_row, std::span<Word> changes) const;
    void next_generation() { ++generation_; }

private:
    void flip_by_gaps(Word key, std::span<Word> row) const;

    Word key_;
    Word generation_ = 0;
    // Out of 2^32.
    Word synchrony_;
    Word noise_;
    std::int64_t width_;
    bool background_flashes_;
    /// For rare flips: entry k is the chance, out of 2^64, that none of k + 1 cells has one.
    std::vector<Word> escapes_;
};

/// What `choose_cells` does with the cells that it chooses.
enum class Chosen : std::uint8_t { kept, flipped };

/// `words` are those of a bitmap from number `first` on, and `chance` is out of 2^32.
void choose_cells(Chosen fate, Word chance, Word key, Word first, std::span<Word> words);

} // namespace vivace::detail
