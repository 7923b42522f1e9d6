#pragma once

#include <vivace/soup.hpp>

#include "frame/command.hpp"

namespace vivace::cli {

/// The soup that the arguments ask for, before `--rule` and `--edges` are applied.
struct SoupRequest {
    detail::Size size{};
    SoupOptions options{};
};

/// Without `--seed` it picks one, and says so in a note.
SoupRequest soup_request(const Arguments& arguments);

} // namespace vivace::cli
