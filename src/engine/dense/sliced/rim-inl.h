/// The moves at the ends of a line (see line_layout.hpp).

#if defined(VIVACE_ENGINE_DENSE_RIM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_ENGINE_DENSE_RIM_INL_H
#undef VIVACE_ENGINE_DENSE_RIM_INL_H
#else
#define VIVACE_ENGINE_DENSE_RIM_INL_H
#endif

#include <type_traits>

#include "engine/dense/sliced/line_layout.hpp"
#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

HWY_INLINE Vector load_at(const Word* line, std::int64_t index) {
    return hn::Load(WordTag(), line + (index * lane_count));
}

HWY_INLINE void store_at(Word* line, std::int64_t index, Vector vector) {
    hn::Store(vector, WordTag(), line + (index * lane_count));
}

HWY_INLINE Vector load_lanes(const LaneWords& words) {
    return hn::LoadU(WordTag(), words.data());
}

/// Gives each lane what its neighbour across the seam holds, dead edge or not.
HWY_INLINE Vector across_seam(const Seam& seam, Vector vector) {
    return hn::TableLookupLanes(vector, hn::SetTableIndices(WordTag(), seam.source.data()));
}

/// The vectors that stand before a line's first and after its last.
struct Flanks {
    Vector before;
    Vector after;
};

template <auto value>
using Constant = std::integral_constant<decltype(value), value>;

/// The kind of rim, and whether chunks are short, may be given as `Constant`s. Only beside the few
/// gates of Life does that repay a copy of the sweep for each.
template <class RimKind = Rim, class Flag = bool>
class LineEnds {
public:
    HWY_INLINE LineEnds(const LineLayout& layout, RimKind rim, Flag has_short_chunks,
                        std::int64_t length)
        : layout_(&layout), rim_(rim), has_short_chunks_(has_short_chunks), last_(length - 1),
          left_present_(load_lanes(layout.left.present)), width_(layout.width),
          cells_(broadcast(low_bits(layout.width))) {}
    HWY_INLINE explicit LineEnds(const LineLayout& layout)
        : LineEnds(layout, layout.rim, layout.has_short_chunks, layout.length) {}

    std::int64_t last() const { return last_; }
    bool has_short_chunks() const { return has_short_chunks_; }

    /// The last cell of each chunk, given the last two vectors.
    HWY_INLINE Vector chunk_ends(Vector sooner, Vector final) const {
        return select_bits(load_lanes(layout_->short_chunks), sooner, final);
    }

    /// Gives each chunk the `ends` of the chunk on its left and the `starts` of that on its right.
    HWY_INLINE Flanks flanks(Vector starts, Vector ends) const {
        if (rim_ == Rim::wrap) {
            return {hn::RotateRight<63>(ends), hn::RotateRight<1>(starts)};
        }
        const Flanks inner{hn::ShiftLeft<1>(ends), hn::ShiftRight<1>(starts)};
        if (rim_ == Rim::dead) {
            return inner;
        }
        if (rim_ == Rim::linked) {
            return {and_xor(hn::ShiftRight<63>(across_seam(layout_->left, ends)), left_present_,
                            inner.before),
                    and_xor(hn::ShiftLeft<63>(across_seam(layout_->right, starts)),
                            load_lanes(layout_->right.present), inner.after)};
        }
        if (rim_ == Rim::apart) {
            return {hn::And(ends, left_present_), hn::And(starts, left_present_)};
        }
#if HWY_TARGET == HWY_WASM // It has no shift of each word by a count of its own.
        const Flanks wrapped{hn::ShiftRightSame(ends, static_cast<int>(width_ - 1)),
                             hn::ShiftLeftSame(starts, static_cast<int>(width_ - 1))};
#else
        const Flanks wrapped{hn::Shr(ends, broadcast(width_ - 1)),
                             hn::Shl(starts, broadcast(width_ - 1))};
#endif
        return {and_xor(wrapped.before, left_present_, inner.before),
                and_xor(wrapped.after, left_present_, inner.after)};
    }

    HWY_INLINE Flanks flanks(const Word* line) const {
        const Vector final = load_at(line, last_);
        return flanks(load_at(line, 0),
                      has_short_chunks_ ? chunk_ends(load_at(line, last_ - 1), final) : final);
    }

    /// Renews the copies in the spare places of short chunks, or clears what is past a narrow row.
    HWY_INLINE void tidy(Word* line) const {
        if (has_short_chunks_) {
            store_at(line, last_, chunk_ends(flanks(line).after, load_at(line, last_)));
        } else if (rim_ == Rim::narrow) {
            store_at(line, 0, hn::And(load_at(line, 0), cells_));
        }
    }

private:
    const LineLayout* layout_;
    RimKind rim_;
    Flag has_short_chunks_;
    std::int64_t last_;
    Vector left_present_;
    std::int64_t width_;
    Vector cells_;
};

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
