#include "engine/dense/sliced/survey.hpp"

#include <algorithm>
#include <bit>

#include "engine/recurrence/cycle_finder.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/sliced/survey_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/sliced/rim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Counts bits by adding vectors in binary, so that only the carries out of every eight need a
/// population count, which takes many instructions (the Harley-Seal method).
class BitCounter {
public:
    HWY_INLINE BitCounter()
        : ones_(zero_vector()), twos_(zero_vector()), fours_(zero_vector()), total_(zero_vector()) {
    }

    HWY_INLINE void add_run(const Word* run, std::int64_t length) {
        std::int64_t i = 0;
        for (; i + 8 <= length; i += 8) {
            const Vector fours = add_four(run, i);
            const Vector eights = add_pair(fours_, fours, add_four(run, i + 4));
            total_ = hn::Add(total_, hn::ShiftLeft<3>(hn::PopulationCount(eights)));
        }
        for (; i < length; ++i) {
            total_ = hn::Add(total_, hn::PopulationCount(load_at(run, i)));
        }
    }

    HWY_INLINE void subtract(Vector bits) { total_ = hn::Sub(total_, hn::PopulationCount(bits)); }

    HWY_INLINE std::int64_t total() const {
        Vector sum = hn::Add(total_, hn::PopulationCount(ones_));
        sum = hn::Add(sum, hn::ShiftLeft<1>(hn::PopulationCount(twos_)));
        sum = hn::Add(sum, hn::ShiftLeft<2>(hn::PopulationCount(fours_)));
        return static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(WordTag(), sum)));
    }

private:
    HWY_INLINE Vector add_four(const Word* run, std::int64_t i) {
        const Vector twos = add_pair(ones_, load_at(run, i), load_at(run, i + 1));
        return add_pair(twos_, twos, add_pair(ones_, load_at(run, i + 2), load_at(run, i + 3)));
    }

    Vector ones_;
    Vector twos_;
    Vector fours_;
    Vector total_;
};

/// The bits of a line's vector `i` that are no cells of the board.
HWY_INLINE Vector spare_bits(const Slab& slab, std::int64_t line, std::int64_t i) {
    return hn::Or(line == slab.bands.longest() - 1 ? load_lanes(slab.short_bands) : zero_vector(),
                  i == slab.layout.length - 1 ? load_lanes(slab.layout.short_chunks)
                                              : zero_vector());
}

std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first,
                         std::int64_t end) {
    if (first >= end) {
        return 0;
    }
    const LineLayout& layout = slab.layout;
    const std::int64_t length = layout.length;
    BitCounter counter;
    slab.for_each_run({lines + first, lines + end},
                      [&](const Word* run, std::int64_t vectors)
                          HWY_ATTR { counter.add_run(run, vectors); });
    const bool ends_short = end == slab.bands.longest() && slab.bands.is_short(layout.bands() - 1);
    for (std::int64_t line = layout.has_short_chunks ? first : std::max(first, end - 1); line < end;
         ++line) {
        const bool is_spare = ends_short && line == end - 1;
        for (std::int64_t i = is_spare ? 0 : length - 1; i < length; ++i) {
            counter.subtract(hn::And(load_at(lines[line], i), spare_bits(slab, line, i)));
        }
    }
    return counter.total();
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

std::int64_t count_lines(const Slab& slab, Word* const* lines, std::int64_t first,
                         std::int64_t end) {
    return VIVACE_DISPATCH(count_lines)(slab, lines, first, end);
}

std::optional<Rect> slab_bounds(const Slab& slab) {
    return VIVACE_DISPATCH(slab_bounds)(slab);
}

std::uint64_t slab_fingerprint(const Slab& slab) {
    return VIVACE_DISPATCH(slab_fingerprint)(slab);
}

} // namespace vivace::detail
#endif
