#include "analysis/census/plane_run.hpp"

#include <vivace/error.hpp>

#include "core/work.hpp"

namespace vivace::detail {

PlaneRun::PlaneRun(const ShapeRule& shape_rule, const Shape& cells, Engine engine)
    : universe_(to_pattern(cells, shape_rule.rule()), {.engine = engine, .threads = 1}) {}

void PlaneRun::advance(std::int64_t generations) {
    check_limits();
    universe_.advance(generations);
}

Shape PlaneRun::cells() const {
    std::optional<Shape> shape = listed_cells();
    if (!shape) {
        throw Error("a soup grew too large to analyse; lower the `width` and `height` options");
    }
    return std::move(*shape);
}

std::optional<Shape> PlaneRun::listed_cells() const {
    return list_cells(PatternAccess::cells(universe_.snapshot()));
}

} // namespace vivace::detail
