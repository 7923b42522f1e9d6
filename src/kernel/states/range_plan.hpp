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
    /// By the generation's parity, and cut to the sums that can occur.
    std::array<SumOutcomes, 2> outcomes;
    /// Whether the sums need 32 bits rather than 16.
    bool is_wide = false;

    /// The distance between rows of totals, for a patch of that width.
    std::ptrdiff_t stride(int width) const;
    std::size_t scratch_bytes(int width, int height) const;
};

RangePlan plan_range_sums(const RangeRule& rule);

} // namespace vivace::detail
