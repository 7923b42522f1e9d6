#pragma once

#include <string_view>
#include <vector>

#include "core/orientation.hpp"

namespace vivace::detail::object_search {

/// A box, and reflections and turns about its centre.
struct SymmetricBox {
    std::int64_t width = 0;
    std::int64_t height = 0;
    /// The others follow from these.
    std::vector<Orientation> generators;

    Point image(Point cell, Orientation orientation) const {
        const Point doubled = orientation({(2 * cell.x) - width + 1, (2 * cell.y) - height + 1});
        return {(doubled.x + width - 1) / 2, (doubled.y + height - 1) / 2};
    }
};

/// Between them, these hold every object with that symmetry which fits `width` x `height` and
/// moves by `move`: its centre may lie on a cell or between cells, and its axes either way.
/// Throws `Error` on an unknown name, or a symmetry that such a ship cannot have.
std::vector<SymmetricBox> symmetric_boxes(std::string_view name, std::int64_t width,
                                          std::int64_t height, Point move);

} // namespace vivace::detail::object_search
