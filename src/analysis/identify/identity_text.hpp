#pragma once

#include <string>
#include <vector>

#include <vivace/identify.hpp>

namespace vivace::detail {

/// `8 blocks, a boat and 2 x xs9_178ko`.
std::string objects_in_words(const std::vector<ObjectCount>& objects);

} // namespace vivace::detail
