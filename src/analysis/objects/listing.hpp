#pragma once

#include <functional>

#include <vivace/objects.hpp>

namespace vivace::detail {

/// `objects`, for a caller that need not hold them all.
void for_each_object(const Pattern& pattern, const ObjectsOptions& options,
                     const std::function<void(Object)>& visit);

} // namespace vivace::detail
