#pragma once

#include <string>

#include <vivace/integer.hpp>

namespace vivace::detail {

/// `1,103`.
std::string with_commas(const Integer& number);
/// Like `with_commas`, but a number too long to read at a glance is cut short: `1.26e30`.
std::string abbreviated(const Integer& number);

} // namespace vivace::detail
