#include "engine/dense/sliced/line_layout.hpp"

#include <algorithm>

namespace vivace::detail {

LineLayout LineLayout::of_board(std::int64_t width, bool wraps, std::int64_t lanes,
                                std::int64_t across) {
    const Split columns(width, across);
    LineLayout layout{.width = width, .lanes = lanes, .across = across};
    layout.length = static_cast<std::int64_t>(words_for(columns.longest()));
    if (width <= word_bits) {
        layout.rim = Rim::narrow;
    } else if (across > 1) {
        layout.rim = Rim::linked;
    } else if (wraps) {
        layout.rim = Rim::wrap;
    }

    // Lanes differ only in their last chunk, so that all chunks start alike in every lane.
    const std::int64_t long_chunks =
        layout.rim == Rim::narrow ? word_bits - 1 : (columns.longest() - 1) % word_bits;
    for (std::int64_t chunk = 0; chunk < word_bits; ++chunk) {
        layout.chunk_start[chunk] = (chunk * (layout.length - 1)) + std::min(chunk, long_chunks);
    }
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const std::int64_t column = lane % across;
        layout.short_chunks[lane] =
            ~low_bits(long_chunks) & low_bits(columns.is_short(column) ? word_bits : word_bits - 1);
        layout.has_short_chunks = layout.has_short_chunks || layout.short_chunks[lane] != 0;
        layout.left.source[lane] = lane - column + ((column + across - 1) % across);
        layout.right.source[lane] = lane - column + ((column + 1) % across);
        layout.left.present[lane] = wraps || column > 0 ? ~Word{0} : 0;
        layout.right.present[lane] = wraps || column < across - 1 ? ~Word{0} : 0;
    }
    return layout;
}

LineLayout LineLayout::of_stack(std::int64_t width, bool wraps, std::int64_t lanes) {
    LineLayout layout = of_board(width * word_bits, wraps, lanes, 1);
    layout.rim = Rim::apart;
    return layout;
}

} // namespace vivace::detail
