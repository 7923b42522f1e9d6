#include "engine/sparse/glider.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace vivace::detail::sparse {
namespace {

/// The next generation, unless that is empty or outgrows a block.
std::optional<SmallBlock> next_block(const Transition& transition, const SmallBlock& block) {
    // Bits 3x to 3x + 2 of a row's entry are its part in the neighbourhood of cell x - 1, which has
    // the leftmost cell in the high bit.
    constexpr std::array<unsigned, 8> thirds = {0,      000421, 004210, 004631,
                                                042100, 042521, 046310, 046731};
    // Row y + 1 and bit x + 1 are cell (x, y).
    std::array<unsigned, glider_side + 2 + glider_side> rows{};
    unsigned columns = 0;
    unsigned above = 0;
    unsigned own = 0;
    for (int y = 0; y < glider_side + 2; ++y) {
        const unsigned below = thirds[block.row(y)];
#pragma GCC unroll 5
        for (int x = 0; x < glider_side + 2; ++x) {
            const auto third = [x](unsigned row) { return (row >> (3 * x)) & 7U; };
            const bool lives = transition[(third(above) << 6U) | (third(own) << 3U) | third(below)];
            rows[y] |= static_cast<unsigned>(lives) << x;
        }
        columns |= rows[y];
        above = std::exchange(own, below);
    }
    if (columns == 0) {
        return std::nullopt;
    }
    const int left = std::countr_zero(columns);
    const auto top = std::ranges::find_if(rows, std::identity()) - rows.begin();
    if (columns >> left > 7U ||
        std::any_of(rows.begin() + top + glider_side, rows.end(), std::identity())) {
        return std::nullopt;
    }
    return SmallBlock{{block.corner.x + left - 1, block.corner.y + top - 1},
                      (rows[top] | (rows[top + 1] << 3U) | (rows[top + 2] << 6U)) >> left};
}

std::optional<GliderForm> fly(const Transition& transition, unsigned cells) {
    GliderForm form;
    SmallBlock block{{}, cells};
    std::int64_t moves = 0;
    for (SmallBlock& phase : form.phases) {
        phase = block;
        const std::optional<SmallBlock> next = next_block(transition, block);
        if (!next) {
            return std::nullopt;
        }
        block = *next;
        moves += std::abs(block.corner.x - phase.corner.x);
        moves += std::abs(block.corner.y - phase.corner.y);
    }
    form.heading = std::ranges::find(headings, block.corner) - headings.begin();
    // With one move along each side, it is never more than a cell from where its laps put it.
    const bool flies = block.cells == cells && moves == 2 && form.heading < headings.size();
    return flies ? std::optional(form) : std::nullopt;
}

} // namespace

GliderForms::GliderForms(const TwoStateRule& rule) {
    constexpr unsigned top_row = 0b000'000'111;
    constexpr unsigned left_column = 0b001'001'001;
    const Transition transition = rule.transition(false);
    for (unsigned cells = 1; cells < neighbourhood_count && traits_of(rule.rule()).is_timeless();
         ++cells) {
        if ((cells & top_row) != 0 && (cells & left_column) != 0) {
            if (const std::optional<GliderForm> form = fly(transition, cells)) {
                forms_.push_back(*form);
            }
        }
    }
}

const GliderForm* GliderForms::form_of(unsigned cells) const {
    const auto found = std::ranges::find(
        forms_, cells, [](const GliderForm& form) { return form.phases[0].cells; });
    return found == forms_.end() ? nullptr : &*found;
}

std::optional<Glider> GliderForms::recognise(const SmallBlock& block, std::int64_t time) const {
    const GliderForm* const form = form_of(block.cells);
    if (form == nullptr) {
        return std::nullopt;
    }
    const std::int64_t laps = (time + lap_length - 1) / lap_length;
    const SmallBlock& then = form->phases[(laps * lap_length) - time];
    const Point heading = headings[form->heading];
    return Glider{block.corner + then.corner - Point{laps * heading.x, laps * heading.y},
                  form_of(then.cells)};
}

} // namespace vivace::detail::sparse
