/// What a periodic shape is called: its apgcode, its speed and its common name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/objects/orbit.hpp"

namespace vivace::detail {

/// Phases beyond these are passed over.
struct ApgcodeBounds {
    /// With a rim of one cell.
    std::int64_t area = any_width;
    /// After the prefix.
    std::int64_t length = any_width;

    bool allow(const Shape& shape, std::string_view body) const {
        const Box box = box_of(shape).grown(1);
        return box.width() * box.height() <= area && std::ssize(body) <= length;
    }
};

/// The canonical apgcode, or `oversized_label` where finding it would take more than a moment.
/// `turns` are those of `turns_for`, if they are known.
std::string apgcode_of(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit,
                       std::vector<Isometry> turns = {}, ApgcodeBounds bounds = {});

/// The object of an apgcode, which is no label. Throws `Error` unless it comes back as that says.
std::pair<Shape, Orbit> object_of(const ShapeRule& shape_rule, std::string_view apgcode);

Integer common_divisor(Integer a, Integer b);
/// Such as `c/4 diagonal`, for a spaceship.
std::string speed_of(const Integer& period, const Integer& dx, const Integer& dy);

/// Catagolue's label for an object too large to spell out, such as `ov_p30`.
std::string oversized_label(const Integer& population, const Integer& period, bool moves);

/// The name that Life gives the object, if it has one and runs the same way under this rule.
std::string common_name(const ShapeRule& shape_rule, std::string_view apgcode);

} // namespace vivace::detail
