/// Edits of a rectangle, and the placing of one pattern on another.
///
/// What has just been moved, turned or placed still floats: until something else changes, the next
/// edit of the same rectangle lifts those cells alone. So a glider can be nudged across a block
/// without taking the block along.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "viewer/session/session.hpp"

namespace vivace::viewer {

/// The union, in which a cell that both have takes its state from `over`.
Pattern covered_with(const Pattern& under, const Pattern& over);

/// The first in reading order, as a rectangle of one cell.
std::optional<Rect> first_live_cell(const Pattern& pattern, const Rect& area);

enum class Turn : std::uint8_t { clockwise, anticlockwise, flip_x, flip_y };

/// Cells on the unbounded plane, in a box that may be larger than they need.
struct Piece {
    Pattern cells;
    Rect box;

    /// All the live cells. Throws `Error` if there are none.
    static Piece of(Pattern pattern);
    static Piece of(const Pattern& pattern, const Rect& area);

    Piece moved_to(const Integer& x, const Integer& y) const;
    /// About the middle of the box, to which four turns bring it back. Hexagons turn by a sixth,
    /// and are flipped as they are drawn, which takes a new box.
    Piece turned(Turn turn) const;
};

/// Each edit returns the rectangle that its cells end in. One that would lose cells over the edge
/// of a board throws `Error`.
class Editor {
public:
    explicit Editor(Session& session) : session_(session) {}

    /// What an edit of `area` would move.
    Piece lift(const Rect& area);

    Rect place(const Piece& piece);
    Rect move(const Rect& area, const Integer& dx, const Integer& dy);
    Rect turn(const Rect& area, Turn turn);
    /// Runs the cells in `area` alone, while the generation and all the others stay.
    Rect advance(const Rect& area, const Integer& generations, const UniverseOptions& options,
                 const ProgressCallback& progress);
    /// Makes `piece` all that there is in its box.
    Rect replace(const Piece& piece);

private:
    struct Layers {
        Pattern under;
        Piece piece;
    };

    Layers split(const Pattern& present, const Rect& area) const;
    /// Puts the layers that `make` gives together, as the present.
    Rect join(const std::function<Layers(const Pattern&)>& make);

    Session& session_;
    std::optional<Layers> floating_;
    std::uint64_t floating_revision_ = 0;
};

} // namespace vivace::viewer
