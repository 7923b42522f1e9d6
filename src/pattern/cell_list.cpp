// A pattern to and from a list of its live cells.
#include <vivace/pattern.hpp>

#include <algorithm>
#include <bit>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "pattern/cells.hpp"

namespace vivace {
namespace {

void append_live_cells(const detail::Cells& cells, std::vector<Pattern::Cell>& list) {
    const std::optional<Rect> box = cells.bounds();
    if (!box) {
        return;
    }
    // Spans have 64-bit coordinates, so far-flung cells are taken in parts. Rows are parted
    // first, which keeps the reading order.
    constexpr std::uint64_t span_bits = 60;
    if (std::max(box->width, box->height).bit_width() > span_bits) {
        Rect half = *box;
        Integer& side = half.height > 1 ? half.height : half.width;
        side = side >> 1U;
        const detail::Cells first = cells.cropped(half);
        append_live_cells(first, list);
        append_live_cells(cells - first, list);
        return;
    }
    cells.for_each_span(*box, [&](std::int64_t x, std::int64_t y, auto words) {
        for (detail::Word word : words) {
            for (; word != 0; word &= word - 1) {
                list.push_back({box->x + (x + std::countr_zero(word)), box->y + y});
            }
            x += detail::word_bits;
        }
    });
}

} // namespace

Pattern Pattern::from_cells(const std::vector<Cell>& cells) {
    Pattern pattern;
    for (const auto& [x, y] : cells) {
        pattern.set(x, y);
    }
    return pattern;
}

std::vector<Pattern::Cell> Pattern::cells() const {
    const Integer count = population();
    detail::check_machine_holds("a list of " + detail::abbreviated(count) + " cells",
                                count.to_double() * sizeof(Cell), "crop the pattern first");
    std::vector<Cell> list;
    list.reserve(static_cast<std::size_t>(count.to_int64()));
    append_live_cells(detail::PatternAccess::cells(*this).occupied(), list);
    return list;
}

} // namespace vivace
