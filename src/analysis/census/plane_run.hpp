/// A shape that runs on the general engines, on one thread.
#pragma once

#include <cstdint>

#include <vivace/universe.hpp>

#include "analysis/objects/shape_rule.hpp"

namespace vivace::detail {

class PlaneRun {
public:
    /// `cells` are at an even generation.
    PlaneRun(const ShapeRule& shape_rule, const Shape& cells, Engine engine = Engine::automatic);

    void advance(std::int64_t generations);
    std::int64_t population() const { return universe_.population().to_int64(); }
    /// Nothing if they are too many to list, and then `cells` throws `Error`.
    std::optional<Shape> listed_cells() const;
    Shape cells() const;

private:
    Universe universe_;
};

} // namespace vivace::detail
