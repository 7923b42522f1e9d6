#include "analysis/census/fleet.hpp"

#include <algorithm>
#include <cstdlib>

namespace vivace::detail {

Shape Fleet::cells_of(const Ship& ship, std::int64_t generation) const {
    return shifted(shape_at(catalogue_.shape_rule(), ship.specimen->shape, ship.specimen->orbit,
                            generation - ship.launched),
                   ship.place);
}

void Fleet::add_ships(std::int64_t generation, Ash& ash) const {
    for (const Ship& ship : ships_) {
        const auto [period, shift] = ship.specimen->orbit;
        if (const std::int64_t age = generation - ship.launched; age % period == 0) {
            const std::int64_t laps = age / period;
            ash.push_back({ship.specimen, ship.place + Point{laps * shift.x, laps * shift.y}});
        } else {
            const Shape cells = cells_of(ship, generation);
            ash.push_back({&catalogue_.periodic(anchored(cells)), cells.front()});
        }
    }
}

void Fleet::clear() {
    ships_.clear();
    known_.clear();
    arena_.touched().for_each_word([&](Point top, std::uint64_t tiles) { known_.add(top, tiles); });
}

void Fleet::recruit(std::int64_t generation) {
    const TileSet& awake = arena_.awake();
    arena_.touched().for_each_word([&](Point top, std::uint64_t touched) {
        std::uint64_t& known = known_.bands[top.y / 64].tiles[top.x];
        const std::uint64_t fresh = touched & ~known & awake.bands[top.y / 64].tiles[top.x];
        known_.bands[top.y / 64].add(top.x, touched);
        for (std::uint64_t firsts = fresh & ~(fresh << 1U); firsts != 0; firsts &= firsts - 1) {
            if (const Specimen* const ship =
                    lone_ship_at({top.x, top.y + std::countr_zero(firsts)})) {
                launch(*ship, generation);
            }
        }
    });
}

/// The ship's cells are in `found_`.
void Fleet::launch(const Specimen& specimen, std::int64_t generation) {
    const Track track = specimen.track.placed(found_.front(), generation);
    const auto collides = [&](const Ship& other) {
        return track.meets(other.track, interaction_reach, generation);
    };
    if (std::ranges::none_of(ships_, collides) && arena_.flip(found_)) {
        ships_.push_back({&specimen, found_.front(), generation, track, generation});
    }
}

/// Whether the activity around `tile` is no taller than a small ship's.
bool Fleet::is_little_awake(Point tile) const {
    const TileSet& awake = arena_.awake();
    const std::int64_t top = tile.y - 3;
    const std::uint64_t rows =
        awake.from({tile.x - 1, top}) | awake.from({tile.x, top}) | awake.from({tile.x + 1, top});
    return (rows & rows >> 1U & rows >> 2U & rows >> 3U & 0b1111U) == 0;
}

/// Leaves the ship's cells in `found_`.
const Specimen* Fleet::lone_ship_at(Point tile) {
    constexpr std::int64_t solitude = 7;
    const Box place = Arena::box_of_tile(tile).grown(Arena::round_length);
    // Near the soup, where nearly everything is debris, only the cheapest test is worth its time.
    const std::int64_t distance =
        std::max(std::abs(place.left - Arena::centre.x), std::abs(place.top - Arena::centre.y));
    const bool is_near = distance < 240;
    if (is_near && !is_little_awake(tile)) {
        return nullptr;
    }
    const std::int64_t widest = is_near ? 12 : 48;

    std::optional<Box> box = arena_.bounds_in(place);
    for (std::optional<Box> known; box != known; box = arena_.bounds_in(box->grown(solitude))) {
        if (box->longer_side() > widest) {
            return nullptr;
        }
        known = box;
    }
    if (!box) {
        return nullptr;
    }
    arena_.list(*box, found_);
    if (is_near) {
        arena_.list_previous(box->grown(Arena::round_length), scratch_);
        if (scratch_.empty() || shift_between(scratch_, found_).value_or(Point{}) == Point{}) {
            return nullptr;
        }
    }
    // Chaos takes long to rule out, so a ship of a long period must first get close to the rim.
    constexpr std::int64_t short_period = 8;
    if (!is_near && distance < 600 && !find_orbit(catalogue_.shape_rule(), found_, short_period)) {
        return nullptr;
    }
    scratch_ = found_;
    scratch_ = anchored(std::move(scratch_));
    return catalogue_.spaceship(scratch_);
}

/// How far a ship in `path` is beyond the reach of the arena's cells, on a side that it is leaving.
std::int64_t Fleet::lead_of(const Ship& ship, const Box& path) const {
    const Box others = arena_.extent();
    const std::int64_t across =
        ship.track.x.speed > 0 ? path.left - others.right : others.left - path.right;
    const std::int64_t down =
        ship.track.y.speed > 0 ? path.top - others.bottom : others.top - path.bottom;
    return std::max(across, down) - interaction_reach;
}

std::int64_t Fleet::clearance_for(const Ship& ship, std::int64_t generation) const {
    // Hops end on multiples of their length, so that ships are seen to together.
    for (std::int64_t unit = 4 * Arena::round_length; unit >= Arena::round_length; unit /= 2) {
        const std::int64_t hop = unit - (generation & (unit - 1));
        const Box path = ship.track.swept(generation, generation + hop);
        if (const std::int64_t lead = lead_of(ship, path); lead >= hop) {
            return hop + ((lead - hop) & -unit);
        }
        if (arena_.is_empty(path.grown(hop + interaction_reach))) {
            return hop;
        }
    }
    return 0;
}

std::optional<std::int64_t> Fleet::renew(std::int64_t generation, std::int64_t latest) {
    for (auto ship = ships_.begin(); ship != ships_.end();) {
        if (ship->cleared_until == generation) {
            ship->cleared_until += clearance_for(*ship, generation);
        }
        if (ship->cleared_until > generation) {
            latest = std::min(latest, ship->cleared_until);
            ++ship;
        } else if (arena_.flip(cells_of(*ship, generation))) {
            ship = ships_.erase(ship);
        } else {
            return std::nullopt;
        }
    }
    return latest;
}

bool Fleet::has_left(std::int64_t generation) const {
    return std::ranges::all_of(ships_, [&](const Ship& ship) {
        return lead_of(ship, ship.track.swept(generation, generation)) >= 0;
    });
}

} // namespace vivace::detail
