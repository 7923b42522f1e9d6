/// A shape that runs on the general engines, on one thread.
#pragma once

#include <cstdint>

#include <vivace/error.hpp>
#include <vivace/universe.hpp>

#include "analysis/objects/shape_rule.hpp"
#include "core/work.hpp"

namespace vivace::detail {

class PlaneRun {
public:
    /// `cells` are at an even generation.
    PlaneRun(const ShapeRule& shape_rule, const Shape& cells, Engine engine)
        : universe_(to_pattern(cells, shape_rule.rule()), {.engine = engine, .threads = 1}) {}
    /// On tiles or blocks: these runs are too short, and too often looked at, for trials to pay.
    PlaneRun(const ShapeRule& shape_rule, const Shape& cells)
        : PlaneRun(shape_rule, cells,
                   TwoStateRule::takes(shape_rule.rule()) ? Engine::sparse : Engine::blocks) {}

    void advance(std::int64_t generations) {
        check_limits();
        universe_.advance(generations);
    }
    std::int64_t population() const { return universe_.population().to_int64(); }
    /// Nothing if they are too many to list, and then `cells` throws `Error`.
    std::optional<Shape> listed_cells() const {
        return list_cells(PatternAccess::cells(universe_.snapshot()));
    }
    Shape cells() const {
        std::optional<Shape> shape = listed_cells();
        if (!shape) {
            throw Error("a soup grew too large to analyse; lower the `width` and `height` options");
        }
        return std::move(*shape);
    }

private:
    Universe universe_;
};

} // namespace vivace::detail
