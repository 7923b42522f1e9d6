/// Whether cells have come back, perhaps shifted.
///
/// A caller that knows which moment should recur keeps it as a `Milestone`. One that does not asks
/// a `CycleFinder` first. `find_orbit` asks the same of a `Shape`, which has no engine and is as
/// quick to compare as to hash; `LeapSearch` sees generations out of order, which no finder can.
#pragma once

#include <optional>

#include <vivace/pattern.hpp>

#include "core/rule/traits.hpp"
#include "core/rule/two_state.hpp"
#include "pattern/cells.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// One moment of a run. Later ones are compared with it by their population, then by their bounds,
/// and only then by their cells, which are dear to get from an engine.
class Milestone {
public:
    /// If it `may_move`, it may do so along the sides that have no end.
    explicit Milestone(const Pattern& pattern, bool may_move = true)
        : cells_(PatternAccess::cells(pattern)), population_(cells_.population()),
          bounds_(cells_.bounds().value_or(Rect{})), generation_(pattern.generation()),
          alternates_(alternates(pattern.rule())),
          space_period_(traits_of(pattern.rule()).space_period),
          moves_x_(may_move && !pattern.grid().has_width()),
          moves_y_(may_move && !pattern.grid().has_height()) {}

    /// How far the cells have moved, if `run`, a `Universe` or a `Stepper`, has them again.
    template <class Run>
    std::optional<Origin> shift_in(Run& run, const Integer& population) const {
        if (population != population_ ||
            (alternates_ && run.generation().bit(0) != generation_.bit(0))) {
            return std::nullopt;
        }
        const Rect now = run.bounds().value_or(Rect{});
        const Origin shift{moves_x_ ? now.x - bounds_.x : 0, moves_y_ ? now.y - bounds_.y : 0};
        if (now != Rect{bounds_.x + shift.x, bounds_.y + shift.y, bounds_.width, bounds_.height}) {
            return std::nullopt;
        }
        // A shift by an odd number of triangles turns them upside down.
        if (space_period_ > 1 && (shift.x + shift.y) % space_period_ != 0) {
            return std::nullopt;
        }
        const Cells moved = cells_.translated(shift.x, shift.y);
        if constexpr (requires { run.cells(); }) {
            return run.cells() == moved ? std::optional(shift) : std::nullopt;
        } else {
            return PatternAccess::cells(run.snapshot()) == moved ? std::optional(shift)
                                                                 : std::nullopt;
        }
    }

private:
    Cells cells_;
    Integer population_;
    Rect bounds_;
    Integer generation_;
    bool alternates_;
    int space_period_;
    bool moves_x_;
    bool moves_y_;
};

/// Moved to the origin along each side that wraps or has no end, so that cells which come back
/// have the same digest.
struct AnchoredCells {
    AnchoredCells(const Cells& placed, const Grid& grid) {
        const bool wraps = grid.topology() == Grid::Topology::torus;
        if (wraps || !grid.is_board()) {
            const Rect bounds = placed.bounds().value_or(Rect{});
            origin = {wraps || !grid.has_width() ? bounds.x : 0,
                      wraps || !grid.has_height() ? bounds.y : 0};
        }
        cells = placed.translated(-origin.x, -origin.y);
    }

    Cells cells;
    Origin origin;
};

/// The shift that turns `from` into `to`, if there is one.
inline std::optional<Origin> shift_between(const Cells& from, const Cells& to, const Grid& grid) {
    const AnchoredCells a(from, grid);
    const AnchoredCells b(to, grid);
    const Origin shift{b.origin.x - a.origin.x, b.origin.y - a.origin.y};
    return a.cells == b.cells ? std::optional(shift) : std::nullopt;
}

} // namespace vivace::detail
