#include "engine/dense/sliced/links.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <tuple>

#include "pattern/packed/bits.hpp"

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/sliced/links_simd.cpp"
#include <hwy/foreach_target.h>

#include "engine/dense/sliced/rim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

void follow_vector_links(std::span<const SlabLinks::VectorLink> links, Word* const* lines) {
    for (const SlabLinks::VectorLink& link : links) {
        const Vector source =
            across_seam(link.lanes, load_at(lines[link.source.line] + link.source.word, 0));
        const Vector turned = hn::Or(hn::ShiftLeftSame(source, link.turn),
                                     hn::ShiftRightSame(source, -link.turn & (word_bits - 1)));
        Word* const target = lines[link.target.line] + link.target.word;
        store_at(target, 0,
                 select_bits(load_lanes(link.lanes.present), turned, load_at(target, 0)));
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vivace::detail {

SlabLinks::SlabLinks(std::vector<WordLink> links, std::int64_t lanes) {
    const auto lane_of = [lanes](WordPlace place) { return place.word % lanes; };
    const auto vector_of = [&](WordPlace place) {
        return WordPlace{place.line, static_cast<std::uint32_t>(place.word - lane_of(place))};
    };
    const auto kind = [&](const WordLink& link) {
        return std::tuple(vector_of(link.target), vector_of(link.source), link.turn, link.mirrors);
    };
    std::ranges::sort(links, {}, kind);
    for (auto first = links.begin(); first != links.end();) {
        VectorLink merged{{}, vector_of(first->source), vector_of(first->target), first->turn};
        auto end = first;
        for (; end != links.end() && kind(*end) == kind(*first) &&
               merged.lanes.present[lane_of(end->target)] == 0;
             ++end) {
            merged.lanes.source[lane_of(end->target)] = lane_of(end->source);
            merged.lanes.present[lane_of(end->target)] = end->bits;
        }
        if (end - first > 1 && !first->mirrors) {
            of_vectors_.push_back(merged);
        } else {
            of_words_.insert(of_words_.end(), first, end);
        }
        first = end;
    }
    // Links to one word would wait for each other, so they are kept apart.
    std::ranges::stable_sort(of_words_, {}, &WordLink::bits);
}

void SlabLinks::follow(const Slab& slab) const {
    Word* const* const lines = slab.lines().data();
    VIVACE_DISPATCH(follow_vector_links)(of_vectors_, lines);
    for (const WordLink& link : of_words_) {
        const Word source = lines[link.source.line][link.source.word];
        const Word cells = std::rotl(link.mirrors ? mirror_word(source) : source, link.turn);
        Word& target = lines[link.target.line][link.target.word];
        target ^= (target ^ cells) & link.bits;
    }
}

} // namespace vivace::detail
#endif
