#include "engine/dense/sliced/survey.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/recurrence/cycle_finder.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/sliced/survey_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/sliced/rim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Adds two vectors to one binary digit of a count for each bit, and returns the carry.
HWY_INLINE Vector add_pair(Vector& digit, Vector a, Vector b) {
    const Vector differ = unfused(hn::Xor(a, b));
    const Vector carry = select_bits(differ, digit, a);
    digit = hn::Xor(digit, differ);
    return carry;
}

/// Adds vectors to the three lowest `digits` of a count for each bit, so that eight leave only one
/// carry (the Harley-Seal method). Stores the carries, and returns their number.
template <bool compares>
HWY_NOINLINE std::int64_t add_vectors(const Word* run, const Word* before, std::int64_t count,
                                      Word* digits, Word* carries) {
    const Vector none = zero_vector();
    Vector ones = load_at(digits, 0);
    Vector twos = load_at(digits, 1);
    Vector fours = load_at(digits, 2);
    const auto bits = [=](std::int64_t i) HWY_ATTR __attribute__((always_inline)) {
        return compares ? hn::Xor(load_at(run, i), load_at(before, i)) : load_at(run, i);
    };
    const auto add_four = [&](std::int64_t i) HWY_ATTR __attribute__((always_inline)) {
        const Vector carry = add_pair(ones, bits(i), bits(i + 1));
        return add_pair(twos, carry, add_pair(ones, bits(i + 2), bits(i + 3)));
    };
    std::int64_t i = 0;
    std::int64_t made = 0;
    for (; i + 8 <= count; i += 8) {
        const Vector carry = add_four(i);
        store_at(carries, made++, add_pair(fours, carry, add_four(i + 4)));
    }
    if (i < count) {
        Vector carry = none; // Fewer than eight cannot make two.
        for (; i < count; ++i) {
            const Vector two = add_pair(ones, bits(i), none);
            carry = hn::Or(carry, add_pair(fours, add_pair(twos, two, none), none));
        }
        store_at(carries, made++, carry);
    }
    store_at(digits, 0, ones);
    store_at(digits, 1, twos);
    store_at(digits, 2, fours);
    return made;
}

/// Adds lines, or how they differ from `before`, to the six lowest `digits`. Calls `carry_on` on
/// each carry out of those.
template <class CarryOn>
HWY_INLINE void add_lines(const Slab& slab, std::span<Word* const> lines, const Word* before,
                          Word* digits, const CarryOn& carry_on) {
    constexpr std::int64_t most_at_once = 512;
    HWY_ALIGN std::array<Word, most_at_once / 8 * lane_count> carries;
    while (!lines.empty()) {
        const std::size_t adjoining = slab.adjoining(lines);
        const std::int64_t vectors = static_cast<std::int64_t>(adjoining) * slab.layout.length;
        for (std::int64_t done = 0; done < vectors; done += most_at_once) {
            const Word* const run = lines.front() + (done * lane_count);
            std::int64_t count = std::min(most_at_once, vectors - done);
            count =
                before == nullptr
                    ? add_vectors<false>(run, nullptr, count, digits, carries.data())
                    : add_vectors<true>(run, std::exchange(before, before + (count * lane_count)),
                                        count, digits, carries.data());
            count = add_vectors<false>(carries.data(), nullptr, count, digits + (3 * lane_count),
                                       carries.data());
            for (std::int64_t i = 0; i < count; ++i) {
                carry_on(load_at(carries.data(), i));
            }
        }
        lines = lines.subspan(adjoining);
    }
}

void tally_lines(const Slab& slab, std::span<Word* const> lines, const Word* before, Tally& tally) {
    Word* const digits = tally.digits.data();
    const int end =
        std::bit_width(slab.lines().size() * static_cast<std::size_t>(slab.layout.length));
    add_lines(slab, lines, before, digits, [=](Vector carry) HWY_ATTR {
        for (int i = 6; i < end; ++i) {
            const Vector digit = load_at(digits, i);
            store_at(digits, i, hn::Xor(digit, carry));
            carry = hn::And(digit, carry);
        }
    });
}

/// The bits of a line's vector `i` that are no cells of the board.
HWY_INLINE Vector spare_bits(const Slab& slab, std::int64_t line, std::int64_t i) {
    return hn::Or(line == slab.bands.longest() - 1 ? load_lanes(slab.short_bands) : zero_vector(),
                  i == slab.layout.length - 1 ? load_lanes(slab.layout.short_chunks)
                                              : zero_vector());
}

std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first, std::int64_t end,
                         const Word* before) {
    const LineLayout& layout = slab.layout;
    const std::int64_t length = layout.length;
    HWY_ALIGN std::array<Word, 6 * lane_count> digits{};
    Vector total = zero_vector();
    add_lines(slab, {lines + first, lines + end}, before, digits.data(),
              [&](Vector carry) HWY_ATTR { total = hn::Add(total, hn::PopulationCount(carry)); });
    for (int i = 5; i >= 0; --i) {
        total = hn::Add(hn::Add(total, total), hn::PopulationCount(load_at(digits.data(), i)));
    }
    const bool ends_short = end == slab.bands.longest() && slab.bands.is_short(layout.bands() - 1);
    for (std::int64_t line = layout.has_short_chunks ? first
                                                     : std::max(first, end - (ends_short ? 1 : 0));
         line < end; ++line) {
        for (std::int64_t i = ends_short && line == end - 1 ? 0 : length - 1; i < length; ++i) {
            const Vector earlier =
                before == nullptr ? zero_vector() : load_at(before, ((line - first) * length) + i);
            const Vector counted = hn::Xor(load_at(lines[line], i), earlier);
            total =
                hn::Sub(total, hn::PopulationCount(hn::And(counted, spare_bits(slab, line, i))));
        }
    }
    return static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(WordTag(), total)));
}

/// Gathers the bounds of a slab's lines, given in any order.
class BoundsFinder {
public:
    explicit BoundsFinder(const Slab& slab)
        : slab_(&slab), columns_(slab.layout.words() * sizeof(Word)),
          first_line_(broadcast(slab.bands.longest())), end_line_(zero_vector()) {}

    void add_line(std::int64_t line) {
        const Word* const cells = slab_->lines()[line];
        Word* const columns = columns_.as<Word>();
        const std::int64_t last = slab_->layout.length - 1;
        Vector any = hn::AndNot(spare_bits(*slab_, line, last), load_at(cells, last));
        store_at(columns, last, hn::Or(load_at(columns, last), any));
        const Vector spare = spare_bits(*slab_, line, -1);
        for (std::int64_t i = 0; i < last; ++i) {
            const Vector alive = hn::AndNot(spare, load_at(cells, i));
            store_at(columns, i, hn::Or(load_at(columns, i), alive));
            any = hn::Or(any, alive);
        }
        const auto is_empty = hn::Eq(any, zero_vector());
        first_line_ = hn::IfThenElse(is_empty, first_line_, hn::Min(first_line_, broadcast(line)));
        end_line_ = hn::IfThenElse(is_empty, end_line_, hn::Max(end_line_, broadcast(line + 1)));
    }

    std::optional<Rect> bounds() const {
        const LineLayout& layout = slab_->layout;
        const Split parts(layout.width, layout.across);
        LaneWords first_line{};
        LaneWords end_line{};
        hn::StoreU(first_line_, WordTag(), first_line.data());
        hn::StoreU(end_line_, WordTag(), end_line.data());
        std::int64_t left = layout.width;
        std::int64_t right = 0;
        std::int64_t top = slab_->bands.start(layout.bands());
        std::int64_t bottom = 0;
        for (std::int64_t lane = 0; lane < layout.lanes; ++lane) {
            if (end_line[lane] == 0) {
                continue;
            }
            const std::int64_t y = slab_->bands.start(lane / layout.across);
            top = std::min<std::int64_t>(top, y + first_line[lane]);
            bottom = std::max<std::int64_t>(bottom, y + end_line[lane]);
            for (std::int64_t i = 0, x = parts.start(lane % layout.across); i < layout.length;
                 ++i, ++x) {
                if (const Word chunks = columns_.as<Word>()[(i * lane_count) + lane]; chunks != 0) {
                    left = std::min(left, x + layout.chunk_start[std::countr_zero(chunks)]);
                    right = std::max(right, x + layout.chunk_start[std::bit_width(chunks) - 1] + 1);
                }
            }
        }
        return bottom == 0 ? std::nullopt
                           : std::optional(Rect{left, top, right - left, bottom - top});
    }

private:
    const Slab* slab_;
    Pages columns_; // The union of the lines.
    Vector first_line_;
    Vector end_line_;
};

std::optional<Rect> slab_bounds(const Slab& slab) {
    Rect whole{0, 0, slab.layout.width, slab.bands.start(slab.layout.bands())};
    BoundsFinder finder(slab);
    std::int64_t next_look = 8;
    for (std::int64_t top = 0, bottom = slab.bands.longest() - 1; top <= bottom; ++top, --bottom) {
        if (top == next_look) {
            if (finder.bounds() == whole) {
                return whole;
            }
            next_look *= 4;
        }
        finder.add_line(top);
        finder.add_line(bottom);
    }
    return finder.bounds();
}

std::uint64_t slab_fingerprint(const Slab& slab) {
    Vector state = zero_vector();
    for (const Word* const line : slab.lines()) {
        const Vector spare =
            line == slab.lines().back() ? load_lanes(slab.short_bands) : zero_vector();
        for (std::int64_t i = 0; i < slab.layout.length; ++i) {
            state = hn::Add(state, hn::AndNot(spare, load_at(line, i)));
            state =
                hn::Add(hn::Xor(state, hn::ShiftRight<29>(state)), broadcast(0x9E3779B97F4A7C15));
            state = hn::Add(state, hn::ShiftLeft<11>(state));
        }
    }
    LaneWords lanes{};
    hn::StoreU(state, WordTag(), lanes.data());
    return fingerprint_of(lanes);
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first, std::int64_t end,
                         const Word* before) {
    return VIVACE_DISPATCH(count_lines)(slab, lines, first, end, before);
}

void tally_lines(const Slab& slab, std::span<Word* const> lines, const Word* before, Tally& tally) {
    VIVACE_DISPATCH(tally_lines)(slab, lines, before, tally);
}

std::optional<Rect> slab_bounds(const Slab& slab) {
    return VIVACE_DISPATCH(slab_bounds)(slab);
}

std::uint64_t slab_fingerprint(const Slab& slab) {
    return VIVACE_DISPATCH(slab_fingerprint)(slab);
}

} // namespace vivace::detail
#endif
