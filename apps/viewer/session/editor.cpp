#include "viewer/session/editor.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/symmetries.hpp"
#include "core/rule/two_state.hpp"
#include "core/text/commas.hpp"
#include "pattern/turning.hpp"

namespace vivace::viewer {
namespace {

/// Rounds towards zero, so that a turn and its inverse move a box by opposite amounts.
Integer half(const Integer& length) {
    return length < 0 ? -(-length / 2) : length / 2;
}

/// Pushes the box back onto a bounded grid, if it is over an edge.
Piece kept_on(const Grid& grid, const Piece& piece) {
    const Rect& box = piece.box;
    if ((grid.has_width() && box.width > grid.width()) ||
        (grid.has_height() && box.height > grid.height())) {
        throw Error(fmt::format("{} x {} cells do not fit the grid {}; give it a larger size",
                                detail::abbreviated(box.width), detail::abbreviated(box.height),
                                grid.to_string()));
    }
    return piece.moved_to(
        grid.has_width() ? std::clamp<Integer>(box.x, 0, grid.width() - box.width) : box.x,
        grid.has_height() ? std::clamp<Integer>(box.y, 0, grid.height() - box.height) : box.y);
}

Piece turned_on_hexagons(const Piece& piece, Turn turn) {
    constexpr std::array<detail::Isometry, 4> turns{
        {{{1, 1}, {-1, 0}}, {{0, -1}, {1, 1}}, {{-1, 0}, {1, 1}}, {{1, 0}, {-1, -1}}}};
    const std::optional<Rect> live = piece.cells.bounds();
    if (!live) {
        return piece;
    }
    using detail::PatternAccess;
    Pattern cells = piece.cells;
    PatternAccess::set_cells(cells, detail::turned(PatternAccess::cells(piece.cells),
                                                   turns[static_cast<std::size_t>(turn)]));
    const Piece turned = Piece::of(std::move(cells));
    return turned.moved_to(live->x + half(live->width - turned.box.width),
                           live->y + half(live->height - turned.box.height));
}

} // namespace

Pattern covered_with(const Pattern& under, const Pattern& over) {
    // A bitmap's blank margin, if it stuck out of a large board, would make that a quadtree.
    const Pattern cells = over.cropped(over.bounds().value_or(Rect{}));
    return (under.states() > 2 ? under - cells : under) | cells;
}

std::optional<Rect> first_live_cell(const Pattern& pattern, const Rect& area) {
    const Pattern part = pattern.cropped(area);
    const std::optional<Rect> box = part.bounds();
    if (!box) {
        return std::nullopt;
    }
    return Rect{part.cropped({box->x, box->y, box->width, 1}).bounds()->x, box->y, 1, 1};
}

Piece Piece::of(Pattern pattern) {
    const std::optional<Rect> bounds = pattern.bounds();
    if (!bounds) {
        throw Error("the pattern has no live cells, so there is nothing to place");
    }
    pattern.set_grid({});
    pattern.set_comments({});
    return {std::move(pattern), *bounds};
}

Piece Piece::of(const Pattern& pattern, const Rect& area) {
    Pattern cells = pattern.cropped(area);
    cells.set_grid({});
    cells.set_comments({});
    return {std::move(cells), area};
}

Piece Piece::moved_to(const Integer& x, const Integer& y) const {
    return {cells.translated(x - box.x, y - box.y), {x, y, box.width, box.height}};
}

Piece Piece::turned(Turn turn) const {
    if (detail::is_hexagonal(cells.rule())) {
        return turned_on_hexagons(*this, turn);
    }
    // Each of these turns about the cell (0, 0), which takes the box to its left or above it.
    const Pattern from = moved_to(0, 0).cells;
    const auto& [x, y, width, height] = box;
    if (turn == Turn::flip_x) {
        return {from.flipped_x().translated(x + width - 1, y), box};
    }
    if (turn == Turn::flip_y) {
        return {from.flipped_y().translated(x, y + height - 1), box};
    }
    const Pattern upright = turn == Turn::clockwise ? from.rotated(1).translated(height - 1, 0)
                                                    : from.rotated(-1).translated(0, width - 1);
    return Piece{upright, {0, 0, height, width}}.moved_to(x + half(width - height),
                                                          y + half(height - width));
}

Piece Editor::lift(const Rect& area) {
    return split(*session_.present(), area).piece;
}

Rect Editor::place(const Piece& piece) {
    return join([&](const Pattern& present) { return Layers{present, piece}; });
}

Rect Editor::move(const Rect& area, const Integer& dx, const Integer& dy) {
    return join([&](const Pattern& present) {
        const Layers layers = split(present, area);
        return Layers{layers.under, layers.piece.moved_to(area.x + dx, area.y + dy)};
    });
}

Rect Editor::turn(const Rect& area, Turn turn) {
    return join([&](const Pattern& present) {
        const Layers layers = split(present, area);
        return Layers{layers.under, layers.piece.turned(turn)};
    });
}

Rect Editor::advance(const Rect& area, const Integer& generations, const UniverseOptions& options,
                     const ProgressCallback& progress) {
    return join([&](const Pattern& present) {
        if (detail::alternates(present.rule()) && generations.bit(0)) {
            throw Error("this rule's background flashes, so a part can advance only by an even "
                        "number of generations; raise the speed to 2 a frame");
        }
        const Layers layers = split(present, area);
        Universe alone(present.cropped({}) | layers.piece.cells, options);
        if (!alone.advance(generations, progress)) {
            throw Error("the selection takes too long to advance that far; lower the speed");
        }
        const Pattern later = alone.snapshot();
        const Rect box = detail::hull_of(area, later.bounds().value_or(area));
        return Layers{layers.under, Piece::of(later, box)};
    });
}

Rect Editor::replace(const Piece& piece) {
    return join([&](const Pattern& present) {
        return Layers{present - present.cropped(piece.box), piece};
    });
}

Editor::Layers Editor::split(const Pattern& present, const Rect& area) const {
    if (floating_ && floating_revision_ == session_.revision() && floating_->piece.box == area &&
        floating_->under.generation() == present.generation()) {
        return *floating_;
    }
    Piece piece = Piece::of(present, area);
    return {present - piece.cells, std::move(piece)};
}

Rect Editor::join(const std::function<Layers(const Pattern&)>& make) {
    std::optional<Layers> layers;
    session_.edit([&](const Pattern& present) {
        layers = make(present);
        layers->piece = kept_on(present.grid(), layers->piece);
        return covered_with(layers->under, layers->piece.cells);
    });
    const Rect box = layers->piece.box;
    const std::uint64_t bytes = detail::PatternAccess::cells(layers->under).bytes() +
                                detail::PatternAccess::cells(layers->piece.cells).bytes();
    floating_ = bytes <= session_.spare_memory() / 4 ? std::move(layers) : std::nullopt;
    floating_revision_ = session_.revision();
    return box;
}

} // namespace vivace::viewer
