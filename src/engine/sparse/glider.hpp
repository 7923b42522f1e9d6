/// Gliders as arithmetic: a place and a form, from which the cells of any generation follow.
///
/// A glider is whatever stays within 3 x 3 cells and moves one cell diagonally in a *lap* of four
/// generations. They are found by trying all such blocks, so the rule decides which there are.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/box.hpp"
#include "core/rule/two_state.hpp"

namespace vivace::detail::sparse {

constexpr int lap_length = 4;
constexpr int glider_side = 3;
/// The moves of a lap.
constexpr std::array<Point, 4> headings = {{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};

/// 3 x 3 cells with a live one in the top row and in the left column. Bit 3y + x is cell (x, y).
struct SmallBlock {
    Point corner;
    unsigned cells = 0;

    unsigned row(int y) const { return (cells >> (glider_side * y)) & 7U; }
};

struct GliderForm {
    /// Through one lap, from the corner (0, 0).
    std::array<SmallBlock, lap_length> phases;
    /// Its place in `headings`.
    std::size_t heading = 0;
};

struct Glider {
    /// Where its flight, traced back, has it at time 0.
    Point start;
    const GliderForm* form = nullptr;

    Point heading() const { return headings[form->heading]; }
    /// Within a cell of its corner at `time`.
    Point lap_start(std::int64_t time) const {
        const std::int64_t laps = time / lap_length;
        return start + Point{laps * heading().x, laps * heading().y};
    }
    SmallBlock at(std::int64_t time) const {
        const SmallBlock& phase = form->phases[time % lap_length];
        return {lap_start(time) + phase.corner, phase.cells};
    }
};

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

} // namespace vivace::detail::sparse
