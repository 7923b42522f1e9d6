/// A rule as it acts on shapes. Throughout the analysis, a shape is at the rule's
/// `first_generation` unless something says otherwise, which settles the parity of B0 rules.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include <vivace/rule.hpp>

#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// With the copies and indexes that an analysis makes.
constexpr std::uint64_t bytes_per_analysed_cell = 200;
/// What the cells of many phases are charged for.
constexpr std::string_view following_an_object = "following an object through its period";

/// For a shape that gathers cells from phase to phase. The old and the new exist at once.
inline void unite_into(Shape& gathered, const Shape& more, Charge& charge) {
    charge.cover(((2 * gathered.size()) + more.size()) * sizeof(Shape::value_type),
                 following_an_object);
    gathered = united(gathered, more);
}

/// Calls `visit(cell, neighbourhood)`, in reading order, for each cell in or next to `shape`.
template <class Visit>
void for_each_neighbourhood(const Shape& shape, const Visit& visit) {
    constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    std::size_t first = 0; // Of the cells from row y - 1 on.
    for (std::int64_t y = std::numeric_limits<std::int64_t>::min(); first < shape.size(); ++y) {
        y = std::max(y, shape[first].y - 1);
        std::array<std::size_t, 3> next{};
        std::array<std::size_t, 3> end{};
        for (std::size_t row = 0, i = first; row < 3; ++row) {
            next[row] = i;
            while (i < shape.size() && shape[i].y == y - 1 + static_cast<std::int64_t>(row)) {
                ++i;
            }
            end[row] = i;
        }
        const auto ahead = [&](std::size_t row) {
            return next[row] < end[row] ? shape[next[row]].x : none;
        };
        // The rows go by in pieces: bit 61 is column x, and two columns are carried over above it.
        constexpr int piece = 62;
        std::array<std::uint64_t, 3> rows{};
        for (std::int64_t x = 0;; x += piece) {
            if (((rows[0] | rows[1] | rows[2]) << piece) == 0) {
                x = std::min({ahead(0), ahead(1), ahead(2)});
                if (x == none) {
                    break;
                }
            }
            for (std::size_t row = 0; row < 3; ++row) {
                for (rows[row] <<= piece; ahead(row) < x + piece; ++next[row]) {
                    rows[row] |= std::uint64_t{1} << (x + piece - 1 - ahead(row));
                }
            }
            const std::uint64_t any = rows[0] | rows[1] | rows[2];
            for (std::uint64_t near = (any | any >> 1U | any >> 2U) << 2U >> 2U; near != 0;) {
                const int right = 63 - std::countl_zero(near);
                near ^= std::uint64_t{1} << right;
                const auto three = [&](std::size_t row) {
                    return static_cast<unsigned>(rows[row] >> right) & 7U;
                };
                visit(Point{x + piece - 2 - right, y}, three(0) << 6U | three(1) << 3U | three(2));
            }
        }
        first = end[0];
    }
}

class CellKernel;

class ShapeRule {
public:
    /// Throws `Error` on a rule under which one place in empty space is not like another.
    explicit ShapeRule(const Rule& rule, bool starts_odd = false);

    const Rule& rule() const { return rule_; }
    /// Every period is a multiple of this: 2 where the background flashes, else 1.
    std::int64_t background_period() const { return background_period_; }
    /// 0, or 1 if the background flashes and shapes start at an odd generation.
    std::int64_t first_generation() const { return first_generation_; }
    /// Cells farther apart than this, in x or in y, share no neighbour.
    std::int64_t reach() const { return reach_; }
    bool has_hexagons() const { return has_hexagons_; }
    /// The turns that leave a Life-like rule as it is; for any other, all those of its cells.
    const std::vector<Isometry>& turns() const { return turns_; }
    /// For a Life-like rule.
    const Transition& transition(std::int64_t generation) const {
        return transitions_[(first_generation_ + generation) & 1];
    }

    /// The successor of a shape that is at `generation`.
    Shape next(const Shape& shape, std::int64_t generation) const;
    Shape advanced(Shape shape, std::int64_t generations) const;

private:
    Rule rule_;
    std::int64_t background_period_;
    std::int64_t first_generation_;
    std::int64_t reach_;
    /// Null for a Life-like rule.
    std::shared_ptr<const CellKernel> kernel_;
    std::array<Transition, 2> transitions_;
    bool has_hexagons_;
    std::vector<Isometry> turns_;
};

} // namespace vivace::detail
