#pragma once

#include <string>
#include <string_view>

#include "analysis/objects/shape_rule.hpp"

namespace vivace::detail {

/// The name that Life gives the object, if it has one and runs the same way under this rule.
std::string common_name(const ShapeRule& shape_rule, std::string_view apgcode);

} // namespace vivace::detail
