#pragma once

#include <string>

namespace vivace::detail {

/// A fresh seed for soups. It has only letters, so a soup's number behind it is plain to see.
std::string random_seed();

} // namespace vivace::detail
