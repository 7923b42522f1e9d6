#pragma once

#include <string>

#include <vivace/identify.hpp>

#include "frame/json.hpp"

namespace vivace::cli {

JsonObject identity_json(const std::string& source, const Identity& identity);

} // namespace vivace::cli
