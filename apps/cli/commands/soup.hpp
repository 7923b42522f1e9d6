#pragma once

#include <vivace/soup.hpp>

#include "analysis/soup/symmetry.hpp"
#include "frame/command.hpp"

namespace vivace::cli {

constexpr Option density_option{.name = "--density",
                                .value = "D",
                                .help = "the chance that a cell is alive, from 0 to 1",
                                .fallback = "0.5"};
double soup_density(const Arguments& arguments);
constexpr Option symmetry_option{
    .name = "--symmetry",
    .value = "S",
    .help = "C1, C2, C4, D2, D4 or D8, within the size; or Catagolue's, on the plane: C2_1, "
            "C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, "
            "D8_1, D8_4, 8x32, 4x64, 2x128 or 1x256, which each i in front doubles",
    .fallback = "C1"};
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
