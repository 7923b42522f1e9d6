#include "engine/dense/sliced/slab.hpp"

#include <algorithm>
#include <memory>

namespace vivace::detail {

Slab::Slab(const LineLayout& line_layout, std::int64_t rows, std::int64_t greatest_depth,
           Beyond above, Beyond below, std::span<Word> memory)
    : layout(line_layout), bands(rows, layout.bands()), max_depth(greatest_depth),
      origin(max_depth), dead_above(above == Beyond::dead), dead_below(below == Beyond::dead) {
    const bool apart = layout.rim == Rim::apart;
    const std::int64_t step = apart ? 0 : layout.across;
    for (std::int64_t lane = 0; lane < layout.lanes; ++lane) {
        const std::int64_t band = lane / layout.across;
        short_bands[lane] = bands.is_short(band) ? ~Word{0} : 0;
        up.source[lane] = (lane + layout.lanes - step) % layout.lanes;
        down.source[lane] = (lane + step) % layout.lanes;
        up.present[lane] = dead_above && (apart || band == 0) ? 0 : ~Word{0};
        down.present[lane] = dead_below && (apart || band == layout.bands() - 1) ? 0 : ~Word{0};
    }

    const std::size_t ring = bands.longest() + (2 * max_depth);
    const std::size_t line_bytes = layout.words() * sizeof(Word);
    void* start = memory.data();
    std::size_t space = memory.size_bytes();
    const bool any_fits = std::align(Pages::alignment, line_bytes, start, space) != nullptr;
    const std::size_t borrowed = any_fits ? std::min(ring, space / line_bytes) : 0;
    own_memory = Pages((ring - borrowed) * line_bytes);
    slots.resize(2 * ring);
    for (std::size_t slot = 0; slot < ring; ++slot) {
        slots[slot] = slots[ring + slot] =
            slot < borrowed ? static_cast<Word*>(start) + (slot * layout.words())
                            : own_memory.as<Word>() + ((slot - borrowed) * layout.words());
    }
}

void Slab::give_halos(Word* top, Word* bottom) const {
    const std::int64_t last_row = bands.size(layout.bands() - 1) - 1;
    const std::int64_t lanes = layout.lanes;
    const std::int64_t length = layout.length;
    for (std::int64_t depth = 0; depth < max_depth; ++depth) {
        for (std::int64_t column = 0; column < layout.across; ++column) {
            const Word* const first = lines()[depth] + column;
            const Word* const last = lines()[last_row - depth] + lanes - layout.across + column;
            for (std::int64_t i = 0; i < length; ++i) {
                *top++ = first[i * lanes];
                *bottom++ = last[i * lanes];
            }
        }
    }
}

} // namespace vivace::detail
