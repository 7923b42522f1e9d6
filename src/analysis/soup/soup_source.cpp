#include "analysis/soup/soup_source.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/traits.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "engine/recurrence/cycle_finder.hpp"
#include "pattern/shape.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

constexpr int density_digits = 32;
constexpr std::uint64_t full_density = std::uint64_t{1} << density_digits;
constexpr std::uint64_t golden_gamma = 0x9E3779B97F4A7C15;

/// Output number `index`, from 0, of the SplitMix64 generator that starts at `state`.
std::uint64_t split_mix(std::uint64_t state, std::uint64_t index) {
    return mix_bits(state + ((index + 1) * golden_gamma));
}

/// Each of 64 cells draws a binary fraction, and lives if that is below the density. They draw a
/// digit at a time, and stop once all are decided: after one digit at density 1/2, else about 8.
Word draw_cells(std::uint64_t row_key, std::int64_t index, std::uint64_t threshold) {
    if (threshold == full_density) {
        return ~Word{0};
    }
    Word alive = 0;
    Word undecided = ~Word{0};
    std::uint64_t draw = static_cast<std::uint64_t>(index) * density_digits;
    for (Word digits = threshold << density_digits; digits != 0 && undecided != 0; digits <<= 1U) {
        const Word random = split_mix(row_key, draw++);
        const Word digit = Word{0} - (digits >> 63U);
        alive |= undecided & digit & ~random;
        undecided &= ~(digit ^ random);
    }
    return alive;
}

std::span<const Orientation> symmetry_group(Symmetry symmetry) {
    static constexpr std::array<Orientation, 4> turns = {
        {{}, {false, true, true}, {true, true, false}, {true, false, true}}};
    switch (symmetry) {
    case Symmetry::c1:
        return std::span(turns).first(1);
    case Symmetry::c2:
        return std::span(turns).first(2);
    case Symmetry::c4:
        return turns;
    case Symmetry::d2:
        return std::span(all_orientations).first(2);
    case Symmetry::d4:
        return std::span(all_orientations).first(4);
    default:
        return all_orientations;
    }
}

std::uint64_t threshold_of(double density) {
    return std::llround(std::ldexp(density, density_digits));
}

bool is_catagolues(std::int64_t width, std::int64_t height, double density) {
    return width == catagolue_side && height == catagolue_side &&
           threshold_of(density) == full_density / 2;
}

Word catagolue_row(const Sha256& digest, std::int64_t y) {
    return mirror_word(Word{digest[2 * y]} << 56U | Word{digest[(2 * y) + 1]} << 48U);
}

/// Gives the `live` cells of a soup states from 1 up, each bit of which comes from a soup of coin
/// flips. Every state occurs, though not equally often.
Cells with_random_states(const Cells& live, std::int64_t width, std::int64_t height,
                         const SoupOptions& options) {
    const int states = options.rule.states();
    SoupOptions coins = options;
    coins.density = 0.5;
    coins.rule = {};
    std::vector<Cells> planes(planes_for(states));
    Cells at_limit = live; // Their bits so far are those of the highest state.
    Cells still_zero = live;
    for (int plane = planes_for(states) - 1; plane >= 0; --plane) {
        coins.seed = fmt::format("{}/{}", options.seed, plane);
        planes[plane] = live & PatternAccess::cells(vivace::soup(width, height, coins));
        if (((states - 1) >> plane) % 2 == 1) {
            at_limit = at_limit & planes[plane];
        } else {
            planes[plane] = planes[plane] - at_limit;
        }
        still_zero = still_zero - planes[plane];
    }
    planes.front() = planes.front() | still_zero;
    return Cells::from_planes(std::move(planes), live);
}

} // namespace

void check_soup(std::int64_t width, std::int64_t height, const SoupOptions& options) {
    if (std::isnan(options.density) || options.density < 0 || options.density > 1) {
        throw Error(fmt::format("the density is {}, but must be from 0 to 1", options.density));
    }
    check_symmetry({options.symmetry, options.inflations}, width, height);
}

Shape list_soup(std::int64_t width, std::int64_t height, const SoupOptions& options) {
    const SoupSymmetry symmetry{options.symmetry, options.inflations};
    const Symmetry of_board = symmetry.fills_board() ? options.symmetry : Symmetry::c1;
    Shape cells;
    const auto add_word = [&](std::int64_t x, std::int64_t y, Word word) {
        for (; word != 0; word &= word - 1) {
            cells.emplace_back(x + std::countr_zero(word), y);
        }
    };
    // A census makes tens of thousands of these in a second.
    if (of_board == Symmetry::c1 && is_catagolues(width, height, options.density)) {
        cells.reserve(width * height);
        const Sha256 digest = sha256(options.seed);
        for (std::int64_t y = 0; y < height; ++y) {
            add_word(0, y, catagolue_row(digest, y));
        }
    } else {
        const Bitmap board =
            SoupSource(width, height, {options.seed, options.density, of_board}).rows(0, height);
        for (std::int64_t y = 0; y < height; ++y) {
            for (std::int64_t x = 0; x < width; x += word_bits) {
                add_word(x, y, board.row(y)[x / word_bits]);
            }
        }
    }
    if (symmetry.fills_board()) {
        return cells;
    }
    return symmetric_soup(std::move(cells), symmetry, options.seed);
}

SoupSource::SoupSource(std::int64_t width, std::int64_t height, const SoupOptions& options)
    : width_(width), height_(height), group_(symmetry_group(options.symmetry)),
      digest_(sha256(options.seed)) {
    check_soup(width, height, options);
    threshold_ = threshold_of(options.density);
    is_catagolue_ = is_catagolues(width, height, options.density);
    for (std::size_t i = 0; i < sizeof key_; ++i) {
        key_[i / 8] = key_[i / 8] << 8U | digest_[i];
    }
}

Bitmap SoupSource::rows(std::int64_t first, std::int64_t count) const {
    Bitmap band(width_, count);
    for (std::int64_t top = 0; top < count && width_ > 0; top += word_bits) {
        check_limits();
        const std::int64_t bottom = std::min(top + word_bits, count) - 1;
        for (std::int64_t x = 0; x < width_; x += word_bits) {
            const std::int64_t right = std::min(x + word_bits, width_) - 1;
            const Tile tile = symmetric_tile({x, first + top}, {right, first + bottom});
            for (std::int64_t y = top; y <= bottom; ++y) {
                band.row(y)[x / word_bits] = tile[y - top] & low_bits(width_ - x);
            }
        }
    }
    return band;
}

Word SoupSource::field_word(std::int64_t y, std::int64_t index) const {
    if (is_catagolue_) {
        return index == 0 && y >= 0 && y < catagolue_side ? catagolue_row(digest_, y) : 0;
    }
    return draw_cells(split_mix(key_[0], y) ^ key_[1], index, threshold_);
}

Word SoupSource::field_bits(std::int64_t x, std::int64_t y) const {
    const std::int64_t index = x >> 6;
    const std::int64_t offset = x & (word_bits - 1);
    const Word low = field_word(y, index) >> offset;
    return offset == 0 ? low : low | field_word(y, index + 1) << (word_bits - offset);
}

Point SoupSource::image(Orientation orientation, Point cell) const {
    const Point turned = orientation(cell);
    return {turned.x + (orientation.mirrors_x ? width_ - 1 : 0),
            turned.y + (orientation.mirrors_y ? height_ - 1 : 0)};
}

std::size_t SoupSource::first_image(Point cell) const {
    std::size_t first = 0;
    for (std::size_t i = 1; i < group_.size(); ++i) {
        first = ReadingOrder()(image(group_[i], cell), image(group_[first], cell)) ? i : first;
    }
    return first;
}

Tile SoupSource::symmetric_tile(Point low, Point high) const {
    // The cells that use one orientation form a convex region, so the corners speak for the rest.
    const std::size_t common = first_image(low);
    if (first_image(high) == common && first_image({low.x, high.y}) == common &&
        first_image({high.x, low.y}) == common) {
        return oriented_tile(group_[common], low);
    }
    std::array<Tile, all_orientations.size()> choices;
    for (std::size_t i = 0; i < group_.size(); ++i) {
        choices[i] = oriented_tile(group_[i], low);
    }
    Tile tile{};
    for (std::int64_t y = low.y; y <= high.y; ++y) {
        for (std::int64_t x = low.x; x <= high.x; ++x) {
            const Tile& choice = choices[first_image({x, y})];
            tile[y - low.y] |= choice[y - low.y] & Word{1} << (x - low.x);
        }
    }
    return tile;
}

/// The tile at `corner`, were each of its cells to copy its image under `orientation`.
Tile SoupSource::oriented_tile(Orientation orientation, Point corner) const {
    const Point start = image(orientation, corner);
    Tile tile;
    for (std::int64_t i = 0; i < word_bits; ++i) {
        const std::int64_t y = orientation.mirrors_y ? start.y - i : start.y + i;
        tile[i] = orientation.mirrors_x ? mirror_word(field_bits(start.x - (word_bits - 1), y))
                                        : field_bits(start.x, y);
    }
    if (orientation.swaps) {
        transpose_square(tile);
    }
    return tile;
}

} // namespace vivace::detail

namespace vivace {

Pattern soup(std::int64_t width, std::int64_t height, const SoupOptions& options) {
    Pattern pattern;
    pattern.set_rule(options.rule);
    pattern.set_grid(Grid(width, height, options.edges));
    detail::require(options.rule, detail::golly_rules, "a soup");
    detail::check_soup(width, height, options);
    // A table has no one live state. Other soups are of state 1, as on Catagolue.
    const bool has_random_states =
        detail::traits_of(options.rule).higher_states == detail::HigherStates::anything &&
        pattern.states() > 2;
    const int copies = has_random_states ? detail::planes_for(pattern.states()) + 5 : 1;
    const auto check_memory = [&](double bytes) {
        detail::check_memory(fmt::format("a {}x{} soup", width, height), copies * bytes,
                             detail::resolve_memory(options.memory));
    };
    const detail::SoupSymmetry symmetry{options.symmetry, options.inflations};
    if (symmetry.fills_board()) {
        check_memory(has_random_states ? detail::Bitmap::bytes_needed(width, height)
                                       : detail::board_bytes(width, height));
        const detail::SoupSource source(width, height, options);
        detail::PatternAccess::set_cells(
            pattern, detail::Cells::of_rows(width, height,
                                            std::bind_front(&detail::SoupSource::rows, &source)));
    } else {
        constexpr double bytes_per_cell = 4 * sizeof(detail::Point); // While the lists grow.
        check_memory(bytes_per_cell * options.density *
                     static_cast<double>(width * height * detail::area_factor(symmetry)));
        pattern.set_grid({});
        detail::PatternAccess::set_cells(
            pattern, detail::to_cells(detail::list_soup(width, height, options)));
    }
    if (has_random_states) {
        detail::PatternAccess::set_cells(
            pattern, detail::with_random_states(detail::PatternAccess::cells(pattern), width,
                                                height, options));
    }
    return pattern;
}

} // namespace vivace
