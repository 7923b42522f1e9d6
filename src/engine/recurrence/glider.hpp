/// Gliders as arithmetic: a place and a form, from which the cells of any generation follow.
///
/// A glider is whatever stays within 3 x 3 cells and moves one cell diagonally in a *lap* of four
/// generations. They are found by trying all such blocks, so the rule decides which there are.
///
/// This is the engines' form of a ship, and `Track` the analysis's. An engine's cells must be exact
/// after any time and at any distance, so here are whole numbers, and the one kind of ship for
/// which they are cheap. `Encounter` says for both forms whether two ships meet.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/box.hpp"
#include "core/rule/two_state.hpp"

namespace vivace::detail {

constexpr int lap_length = 4;
constexpr int glider_side = 3;

/// 3 x 3 cells with a live one in the top row and in the left column. Bit 3y + x is cell (x, y).
struct SmallBlock {
    Point corner;
    unsigned cells = 0;

    unsigned row(int y) const { return (cells >> (glider_side * y)) & 7U; }
};

struct GliderForm {
    /// Through one lap, from the corner (0, 0).
    std::array<SmallBlock, lap_length> phases;
    /// Each of x and y is 1 or -1.
    Point heading;
};

struct Glider {
    /// Where its flight, traced back, has it at time 0.
    Point start;
    const GliderForm* form = nullptr;

    SmallBlock at(std::int64_t time) const {
        const SmallBlock& phase = form->phases[time % lap_length];
        const std::int64_t laps = time / lap_length;
        return {{start.x + (laps * form->heading.x) + phase.corner.x,
                 start.y + (laps * form->heading.y) + phase.corner.y},
                phase.cells};
    }
};

/// False only if the two, flying freely, share no neighbour at `time` or ever after.
bool may_meet(const Glider& a, const Glider& b, std::int64_t time);

/// The gliders of a rule. A B0 rule is given none.
class GliderForms {
public:
    explicit GliderForms(const TwoStateRule& rule);

    bool empty() const { return forms_.empty(); }
    /// The glider that is `block` at `time`, if any. It lasts as long as this object.
    std::optional<Glider> recognise(const SmallBlock& block, std::int64_t time) const;

private:
    const GliderForm* form_of(unsigned cells) const;

    std::vector<GliderForm> forms_;
};

} // namespace vivace::detail
