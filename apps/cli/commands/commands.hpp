/// The commands of `vivace`, one file each. main.cpp lists them.
#pragma once

#include <vivace/identify.hpp>

#include "frame/command.hpp"
#include "frame/json.hpp"

namespace vivace::cli {

Command run_command();
Command check_solution_command();
Command explain_command();
Command info_command();
Command identify_command();
Command objects_command();
Command find_command();
Command parent_command();
Command search_command();
Command soup_command();
Command census_command();
Command render_command();
Command play_command();
Command view_command();
Command devices_command();

/// What `identify --json` prints, and `search` too.
JsonObject identity_json(const std::string& source, const Identity& identity);

} // namespace vivace::cli
