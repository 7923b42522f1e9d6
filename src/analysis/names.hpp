#pragma once

#include <string>
#include <string_view>

#include "analysis/physics.hpp"

namespace vivace::detail {

/// The name that Life gives the object, if it has one and runs the same way under this rule.
std::string common_name(const Physics& physics, std::string_view apgcode);

} // namespace vivace::detail
