/// The traits by which periodic objects are catalogued: range of rules, mod, volatility, symmetry.
///
/// An object does the same in another rule exactly if that rule agrees on each neighbourhood that
/// the object ever shows. The minimal rule has no births or survivals but those, and the maximal
/// one has all the rest too. Neighbourhoods that the rule's symmetries turn into each other count
/// as one, so that the range of an isotropic rule is a range of isotropic rules.
#pragma once

#include <span>
#include <string>

#include <vivace/identify.hpp>

#include "analysis/objects/orbit.hpp"

namespace vivace::detail {

/// Catagolue's name for those of `turns` that leave the shape as it is.
std::string symmetry_of(std::span<const Isometry> turns, const Shape& shape, bool of_hexagons);

/// Whether one of `turns` and a shift make `later` of `shape`.
bool is_image_of(std::span<const Isometry> turns, const Shape& shape, const Shape& later);

/// Sets the range of populations, `heat` and `volatility`, and for a Life-like rule `min_rule` and
/// `max_rule`.
void trace_period(const ShapeRule& shape_rule, Shape shape, const Orbit& orbit, Identity& identity);

} // namespace vivace::detail
