#pragma once

#include <vivace/soup.hpp>

#include "analysis/soup/symmetry.hpp"
#include "frame/command.hpp"

namespace vivace::cli {

Option density_option();
double soup_density(const Arguments& arguments);
Option symmetry_option();
/// Also throws `UsageError` if the symmetry does not suit `size`.
detail::SoupSymmetry soup_symmetry(const Arguments& arguments, detail::Size size);

/// `--seed`. Without it, it picks one and says how to get this `thing` again.
std::string seed_for(const Arguments& arguments, std::string_view thing);

/// The soup that the arguments ask for, before `--rule` and `--edges` are applied.
struct SoupRequest {
    detail::Size size{};
    SoupOptions options{};

    bool fills_board() const {
        return detail::SoupSymmetry{options.symmetry, options.inflations}.fills_board();
    }
};

SoupRequest soup_request(const Arguments& arguments);

} // namespace vivace::cli
