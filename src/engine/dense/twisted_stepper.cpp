#include "engine/dense/twisted_stepper.hpp"

#include <array>
#include <bit>
#include <map>

#include "core/topology.hpp"
#include "pattern/packed/bits.hpp"

namespace vivace::detail {

TwistedStepper::TwistedStepper(const Grid& grid, const PassPlan& plan)
    : window_(plan.layout.width, grid.height() + 2), slicer_(plan.layout),
      slab_(plan.layout, window_.height(), 1, Beyond::dead, Beyond::dead) {
    // Cells along a row that lie a chunk apart share a word, and so do those that they stand for.
    std::map<std::array<std::uint32_t, 6>, std::size_t> link_for;
    const auto link = [&](std::int64_t x, std::int64_t y) {
        const Point cell = *resolve(grid, {x, y});
        const Place source = place_of(cell.x + 1, cell.y + 1);
        const Place ring = place_of(x + 1, y + 1);
        const bool is_row = y < 0 || y == grid.height();
        const bool reverses = is_row && grid.mirrors_x();
        const std::uint32_t turn = (ring.bit - (reverses ? 63 - source.bit : source.bit)) % 64U;
        std::size_t index = links_.size();
        if (is_row) {
            index = link_for
                        .try_emplace(
                            {source.line, source.word, ring.line, ring.word, turn, reverses}, index)
                        .first->second;
        }
        if (index == links_.size()) {
            links_.push_back({0, source.line, source.word, ring.line, ring.word,
                              static_cast<std::uint8_t>(turn), reverses});
        }
        links_[index].ring_bits |= Word{1} << ring.bit;
    };
    for (std::int64_t x = -1; x <= grid.width(); ++x) {
        link(x, -1);
        link(x, grid.height());
    }
    for (std::int64_t y = 0; y < grid.height(); ++y) {
        link(-1, y);
        link(grid.width(), y);
    }
}

/// The window's lanes are whole words wide, so all its chunks are equally long.
TwistedStepper::Place TwistedStepper::place_of(std::int64_t x, std::int64_t y) const {
    const LineLayout& layout = slab_.layout;
    const std::int64_t band = slab_.bands.part_of(y);
    const std::int64_t chunk = x / layout.length;
    const std::int64_t lane = (band * layout.across) + (chunk / word_bits);
    return {static_cast<std::uint32_t>(y - slab_.bands.start(band)),
            static_cast<std::uint32_t>((x % layout.length * layout.lanes) + lane),
            static_cast<std::uint32_t>(chunk % word_bits)};
}

void TwistedStepper::run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                              std::int64_t generations) {
    for (std::int64_t y = 0; y < board.height(); ++y) {
        copy_bits(board.row(y), -1, window_.row(y + 1));
    }
    slicer_.slice(slab_, window_);
    for (std::int64_t done = 0; done < generations; ++done) {
        Word* const* const lines = slab_.lines().data();
        for (const Link& link : links_) {
            const Word source = lines[link.source_line][link.source_word];
            const Word cells = std::rotl(link.reverses ? mirror_word(source) : source, link.turn);
            Word& ring = lines[link.ring_line][link.ring_word];
            ring ^= (ring ^ cells) & link.ring_bits;
        }
        advance_slab(slab_, {&rule, from_odd_generation != (done % 2 != 0), 1});
    }
    slicer_.unslice(slab_, window_);
    for (std::int64_t y = 0; y < board.height(); ++y) {
        copy_bits(window_.row(y + 1), 1, board.row(y));
        board.row(y).back() &= low_bits(((board.width() - 1) % word_bits) + 1);
    }
}

} // namespace vivace::detail
