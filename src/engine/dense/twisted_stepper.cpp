#include "engine/dense/twisted_stepper.hpp"

#include <map>
#include <tuple>

#include "core/topology.hpp"

namespace vivace::detail {
namespace {

struct BitPlace {
    WordPlace word;
    std::uint32_t bit;
};

/// All the window's chunks are equally long.
BitPlace place_in(const Slab& slab, std::int64_t x, std::int64_t y) {
    const LineLayout& layout = slab.layout;
    const std::int64_t band = slab.bands.part_of(y);
    const std::int64_t chunk = x / layout.length;
    const std::int64_t lane = (band * layout.across) + (chunk / word_bits);
    return {{static_cast<std::uint32_t>(y - slab.bands.start(band)),
             static_cast<std::uint32_t>((x % layout.length * layout.lanes) + lane)},
            static_cast<std::uint32_t>(chunk % word_bits)};
}

std::vector<WordLink> links_to_ring(const Grid& grid, Point sides, const Slab& slab) {
    std::vector<WordLink> links;
    // Cells along a row that lie a chunk apart share a word, and so do those that they stand for.
    std::map<std::tuple<WordPlace, WordPlace, std::uint8_t>, std::size_t> link_for;
    const auto link = [&](std::int64_t x, std::int64_t y) {
        const Point cell = *resolve(grid, {x, y});
        const BitPlace source = place_in(slab, cell.x + sides.x, cell.y + sides.y);
        const BitPlace ring = place_in(slab, x + sides.x, y + sides.y);
        const bool is_row = y < 0 || y == grid.height();
        const bool mirrors = is_row && grid.mirrors_x();
        const auto turn =
            static_cast<std::uint8_t>((ring.bit - (mirrors ? 63 - source.bit : source.bit)) % 64U);
        std::size_t index = links.size();
        if (is_row) {
            index = link_for.try_emplace({source.word, ring.word, turn}, index).first->second;
        }
        if (index == links.size()) {
            links.push_back({0, source.word, ring.word, turn, mirrors});
        }
        links[index].bits |= Word{1} << ring.bit;
    };
    for (std::int64_t x = -sides.x; sides.y != 0 && x < grid.width() + sides.x; ++x) {
        link(x, -1);
        link(x, grid.height());
    }
    for (std::int64_t y = 0; sides.x != 0 && y < grid.height(); ++y) {
        link(-1, y);
        link(grid.width(), y);
    }
    return links;
}

} // namespace

TwistedStepper::TwistedStepper(const Grid& grid, const PassPlan& plan)
    : ring_(plan.ring), window_(plan.layout.width, grid.height() + (2 * ring_.y)),
      slicer_(plan.layout),
      slab_(plan.layout, window_.height(), 1, Beyond::own_far_edge, Beyond::own_far_edge),
      links_(links_to_ring(grid, ring_, slab_), plan.layout.lanes) {}

void TwistedStepper::run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                              std::int64_t generations) {
    for (std::int64_t y = 0; y < board.height(); ++y) {
        copy_bits(board.row(y), -ring_.x, window_.row(y + ring_.y));
    }
    slicer_.slice(slab_, window_);
    for (std::int64_t done = 0; done < generations; ++done) {
        links_.follow(slab_);
        advance_slab(slab_, {&rule, from_odd_generation != (done % 2 != 0), 1});
    }
    slicer_.unslice(slab_, window_);
    for (std::int64_t y = 0; y < board.height(); ++y) {
        copy_bits(window_.row(y + ring_.y), ring_.x, board.row(y));
        board.row(y).back() &= low_bits(((board.width() - 1) % word_bits) + 1);
    }
}

} // namespace vivace::detail
