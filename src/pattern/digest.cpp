#include "pattern/digest.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "pattern/packed/thin_patch.hpp"
#include "pattern/tree/fold.hpp"

namespace vivace::detail {
namespace {

__extension__ using DoubleWord = unsigned __int128;

constexpr unsigned prime_bits = 61;
constexpr std::uint64_t prime_gap = (std::uint64_t{1} << prime_bits) - digest_prime;

/// A congruent number that is smaller by about 49 bits, down to little more than the prime.
template <class Number>
constexpr Number shrink_residue(Number value) {
    return (value & low_bits(prime_bits)) + ((value >> prime_bits) * prime_gap);
}

constexpr std::uint64_t residue(DoubleWord value) {
    const auto small = static_cast<std::uint64_t>(shrink_residue(shrink_residue(value)));
    return small >= digest_prime ? small - digest_prime : small;
}

constexpr std::uint64_t times(std::uint64_t a, std::uint64_t b) {
    return residue(DoubleWord{a} * b);
}

constexpr std::uint64_t power(std::uint64_t base, std::uint64_t exponent) {
    std::uint64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = times(base, base)) {
        result = exponent % 2 != 0 ? times(result, base) : result;
    }
    return result;
}

std::uint64_t moved_digest(std::uint64_t digest, const Integer& x, const Integer& y) {
    // Powers repeat every p - 1, which also gives negative exponents their meaning.
    const auto exponent = [](const Integer& place) {
        return (place % (digest_prime - 1)).to_int64();
    };
    return times(digest,
                 times(power(digest_base_x, exponent(x)), power(digest_base_y, exponent(y))));
}

/// The digest of each value of each byte of a word, whose cells lie along the axis of `base`.
template <std::uint64_t base>
constexpr auto byte_digests = [] {
    std::array<std::array<std::uint64_t, 256>, sizeof(Word)> tables{};
    std::uint64_t weight = 1;
    for (auto& table : tables) {
        for (unsigned bit = 1; bit < table.size(); bit *= 2, weight = times(weight, base)) {
            for (unsigned lower = 0; lower < bit; ++lower) {
                table[bit + lower] = add_digests(table[lower], weight);
            }
        }
    }
    return tables;
}();

/// As many products of residues as a `DoubleWord` can sum.
constexpr std::size_t terms_per_sum = 32;

constexpr auto powers_of(std::uint64_t base) {
    std::array<std::uint64_t, terms_per_sum + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) {
        powers[i] = times(powers[i - 1], base);
    }
    return powers;
}

constexpr auto row_weights = powers_of(digest_base_y);

/// The sum of each word's digest times its weight, for at most `terms_per_sum` words.
template <class Row, std::uint64_t base = digest_base_x>
DoubleWord weighted_sum(std::span<const Row> words, const std::uint64_t* weights) {
    DoubleWord sum = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::uint64_t digest = 0;
        for (unsigned byte = 0; byte < sizeof(Row); ++byte) {
            digest += byte_digests<base>[byte][(words[i] >> (8 * byte)) & 0xffU];
        }
        sum += DoubleWord{shrink_residue(digest)} * weights[i];
    }
    return sum;
}

/// Where a step along a row multiplies by `along`, and a step to the next row by `down`.
template <std::uint64_t along, std::uint64_t down>
std::uint64_t digest_of_rows(const Bitmap& bitmap) {
    static constexpr auto word_weights = powers_of(power(along, word_bits));
    std::uint64_t total = 0;
    std::uint64_t row_weight = 1;
    for (std::int64_t y = 0; y < bitmap.height() && bitmap.width() > 0; ++y) {
        std::uint64_t weight = row_weight;
        for (std::span<const Word> rest = bitmap.row(y); !rest.empty();) {
            const std::size_t size = std::min(rest.size(), terms_per_sum);
            const std::uint64_t part =
                residue(weighted_sum<Word, along>(rest.first(size), word_weights.data()));
            total = residue((DoubleWord{part} * weight) + total);
            weight = times(weight, word_weights.back());
            rest = rest.subspan(size);
        }
        row_weight = times(row_weight, down);
    }
    return total;
}

} // namespace

std::uint64_t digest_of(const Patch& patch) {
    return moved_digest(digest_of_rows<digest_base_x, digest_base_y>(*patch.bitmap), patch.x,
                        patch.y);
}

std::uint64_t digest_of(const ThinPatch& thin) {
    return moved_digest(digest_of_rows<digest_base_y, digest_base_x>(*thin.columns), thin.x,
                        thin.y);
}

std::uint64_t digest_of(const Tree& tree) {
    // The weights of a step east and a step south by the side of a square, for each level.
    std::vector<std::array<std::uint64_t, 2>> steps = {{digest_base_x, digest_base_y}};
    while (steps.size() < tree.level) {
        const auto [east, south] = steps.back();
        steps.push_back({times(east, east), times(south, south)});
    }
    const std::uint64_t total = fold(
        tree.root, tree.level, quarters_in(*tree.store),
        [&](NodeId id) {
            return residue(weighted_sum<std::uint32_t>(tree.store->leaf(id), row_weights.data()));
        },
        [&](std::uint64_t nw, std::uint64_t ne, std::uint64_t sw, std::uint64_t se, Level level) {
            const auto [east, south] = steps[level - 1];
            const std::uint64_t lower = residue((DoubleWord{se} * east) + sw);
            return residue((DoubleWord{lower} * south) + (DoubleWord{ne} * east) + nw);
        });
    return moved_digest(total, tree.x, tree.y);
}

} // namespace vivace::detail
