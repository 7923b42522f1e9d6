#include "engine/dense/twisted_stepper.hpp"

#include "core/topology.hpp"

namespace vivace::detail {

TwistedStepper::TwistedStepper(const Grid& grid, const PassPlan& plan)
    : window_(plan.layout.width, grid.height() + 2), slicer_(plan.layout),
      slab_(plan.layout, window_.height(), 1, Beyond::dead, Beyond::dead) {
    const auto link = [&](std::int64_t x, std::int64_t y) {
        const Point cell = *resolve(grid, {x, y});
        links_.push_back({place_of(cell.x + 1, cell.y + 1), place_of(x + 1, y + 1)});
    };
    links_.reserve(2 * (grid.width() + grid.height() + 2));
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
        for (const auto [source, ring] : links_) {
            const Word alive = (lines[source.line][source.word] >> source.bit) & 1U;
            Word& word = lines[ring.line][ring.word];
            word = (word & ~(Word{1} << ring.bit)) | (alive << ring.bit);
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
