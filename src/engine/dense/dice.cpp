#include "engine/dense/dice.hpp"

#include <algorithm>
#include <cmath>

namespace vivace::detail {
namespace {

constexpr Word certain_chance = Word{1} << Dice::digits;
/// Below this, gaps cost less than digits.
constexpr Word rare_chance = certain_chance / 128;
constexpr std::int64_t longest_gap = 1024;

Word rounded_chance(double chance) {
    return static_cast<Word>(std::llround(std::ldexp(chance, Dice::digits)));
}

} // namespace

Dice::Dice(const RandomUpdates& random, std::int64_t width, const Integer& generation,
           bool background_flashes)
    : key_(splitmix::draw(*random.seed, 0)), synchrony_(rounded_chance(random.synchrony)),
      noise_(rounded_chance(random.noise)), width_(width), background_flashes_(background_flashes),
      escapes_(noise_ > 0 && noise_ < rare_chance ? std::min(width, longest_gap) : 0) {
    for (unsigned bit = 0; bit < word_bits; ++bit) {
        generation_ |= Word{generation.bit(bit)} << bit;
    }
    Word left = ~Word{0};
    for (Word& entry : escapes_) {
        left -= ((left >> digits) * noise_) + (((left % certain_chance) * noise_) >> digits);
        entry = left;
    }
}

void Dice::revise(std::int64_t first_row, std::span<Word> changes) const {
    const std::size_t words = words_for(width_);
    const auto invert_if_flashing = [&] {
        if (background_flashes_) {
            std::ranges::transform(changes, changes.begin(), std::bit_not());
        }
    };
    invert_if_flashing();
    if (synchrony_ != certain_chance) {
        choose_cells(Chosen::kept, synchrony_, splitmix::draw(key_, 2 * generation_),
                     first_row * words, changes);
    }
    invert_if_flashing();

    const Word key = splitmix::draw(key_, (2 * generation_) + 1);
    if (noise_ >= rare_chance) {
        choose_cells(Chosen::flipped, noise_, key, first_row * words, changes);
    }
    const Word last_cells = low_bits(((width_ - 1) % word_bits) + 1);
    for (Word y = first_row; !changes.empty(); ++y, changes = changes.subspan(words)) {
        changes[words - 1] &= last_cells;
        if (!escapes_.empty()) {
            flip_by_gaps(splitmix::draw(key, y), changes);
        }
    }
}

void Dice::flip_by_gaps(Word key, std::span<Word> row) const {
    for (std::int64_t x = 0, n = 0; x < width_; ++n) {
        const Word number = splitmix::draw(key, n);
        const auto ahead = std::span(escapes_).first(std::min(width_ - x, longest_gap));
        if (number < ahead.back()) {
            x += std::ssize(ahead);
            continue;
        }
        x += std::ranges::lower_bound(ahead, number, std::greater()) - ahead.begin();
        row[x / word_bits] ^= Word{1} << (x % word_bits);
        ++x;
    }
}

} // namespace vivace::detail
