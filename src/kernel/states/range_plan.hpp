/// Weighted sums over a wide neighbourhood, at a cost that does not depend on its width.
///
/// Replace every cell by the running total of its column, and the sum of any stretch of a column is
/// the difference of two totals. In general, totalling the cells along a direction lets us use the
/// *differences* of the weights along it, and those are 0 wherever the weights are level. Totals
/// along rows and columns leave a square with its 4 corners; along both diagonals, a diamond with 8
/// places. Every named shape with straight sides comes down to a few dozen at most. A circle keeps
/// its outline, and custom weights keep whatever they must.
///
/// The totals may overflow, since only their differences count. Nor do the ends of rows matter, so
/// each direction is one pass over one long array.
///
/// The square, which most rules use, has a shorter way. One row of sums slides down the patch. What
/// is totalled is the row that enters less the row that leaves, which mostly needs half as many
/// bits as a sum, and stays in the nearest cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/rule/forms.hpp"

namespace vivace::detail {

struct RangePlan {
    struct Term {
        CellOffset place;
        std::int32_t weight = 0;
    };
    struct StateWeight {
        int state = 0;
        int weight = 0;
    };

    /// A cell in `state` lives if its sum plus `shift`, in the sums' own type, is at most
    /// `highest`: moving a span to the lowest numbers leaves one end of it to compare with.
    struct Test {
        std::int32_t state = 0;
        std::int32_t shift = 0;
        std::int32_t highest = 0;
    };

    /// Rows of zeros above the totals, which is further than any direction or term leads.
    static constexpr int rows_above = 6;

    int states = 0;
    CellOffset reach;
    /// The states that count.
    std::vector<StateWeight> counted;
    /// A total is a cell plus the total that lies one such step back.
    std::vector<CellOffset> directions;
    /// Which totals make a cell's sum; and for a triangular rule, that of a cell whose x + y is
    /// odd.
    std::vector<Term> terms;
    std::vector<Term> mirrored_terms;
    /// By the generation's parity. There are at least two, even if no cell can pass them.
    std::array<std::vector<Test>, 2> tests;
    /// Whether a sum is the number of cells in state 1 in the square, the centre included.
    bool is_square = false;
    /// Whether the sums need 32 bits rather than 16.
    bool is_wide = false;

    /// The distance between rows of totals, for a patch of that width.
    std::ptrdiff_t stride(int width) const;
    int rows_of_totals(int height) const { return is_square ? 2 : height + (2 * reach.dy); }
    std::size_t scratch_bytes(int width, int height) const;
};

RangePlan plan_range_sums(const RangeRule& rule);

} // namespace vivace::detail
