#include "analysis/census/fleet.hpp"

#include <algorithm>

namespace vivace::detail {

Shape Fleet::cells_of(const Ship& ship, std::int64_t generation) const {
    return shifted(shape_at(catalogue_.physics(), ship.specimen->shape, ship.specimen->orbit,
                            generation - ship.launched),
                   ship.place);
}

void Fleet::clear() {
    ships_.clear();
    new_.clear();
    known_ = arena_.touched();
}

void Fleet::recruit(std::int64_t generation) {
    new_.for_each([&](Point tile) {
        const bool is_awake = (arena_.awake().tiles[tile.x] >> tile.y & 1U) != 0;
        const Specimen* const specimen = is_awake ? lone_ship_in(tile) : nullptr;
        if (specimen == nullptr) {
            return;
        }
        const Track track = specimen->track.placed(found_.front(), generation);
        const auto collides = [&](const Ship& other) {
            return track.meets(other.track, interaction_reach, generation);
        };
        if (std::ranges::none_of(ships_, collides) && arena_.flip(found_)) {
            ships_.push_back({specimen, found_.front(), generation, track, generation});
        }
    });
    new_.clear();
    const TileSet& touched = arena_.touched();
    touched.for_each_strip([&](int x) {
        new_.add(x, touched.tiles[x] & ~known_.tiles[x]);
        known_.add(x, touched.tiles[x]);
    });
}

/// Leaves the ship's cells in `found_`.
const Specimen* Fleet::lone_ship_in(Point tile) {
    constexpr std::int64_t solitude = 7;
    // Near the soup, where nearly everything is debris, only the cheapest test is worth its time.
    const bool is_near = std::max(std::abs(tile.x - Arena::middle_tile.x),
                                  std::abs(tile.y - Arena::middle_tile.y)) < 10;
    const std::int64_t widest = is_near ? 16 : 64;

    Box area = Arena::box_of_tile(tile);
    arena_.list(area, found_);
    for (std::size_t known = 0; found_.size() != known; arena_.list(area, found_)) {
        known = found_.size();
        const Box box = box_of(found_);
        if (std::max(box.width(), box.height()) > widest) {
            return nullptr;
        }
        area = box.grown(solitude);
    }
    if (found_.empty()) {
        return nullptr;
    }
    if (is_near) {
        arena_.list_previous(area, scratch_);
        if (scratch_.empty() || shift_between(scratch_, found_).value_or(Point{}) == Point{}) {
            return nullptr;
        }
    }
    scratch_ = found_;
    scratch_ = anchored(std::move(scratch_));
    return catalogue_.spaceship(scratch_);
}

/// How far the ship is beyond the reach of the arena's cells, on a side that it is leaving.
std::int64_t Fleet::lead_of(const Ship& ship, std::int64_t generation) const {
    const Box own = ship.track.swept(generation, generation);
    const Box others = arena_.extent();
    const std::int64_t across =
        ship.track.x.speed > 0 ? own.low.x - others.high.x : others.low.x - own.high.x;
    const std::int64_t down =
        ship.track.y.speed > 0 ? own.low.y - others.high.y : others.low.y - own.high.y;
    return std::max(across, down) - interaction_reach - 1;
}

std::int64_t Fleet::clearance_for(const Ship& ship, std::int64_t generation) const {
    constexpr std::int64_t long_hop = 4 * Arena::round_length;
    const std::int64_t lead = lead_of(ship, generation);
    if (lead >= long_hop) {
        return lead / long_hop * long_hop;
    }
    for (const std::int64_t hop : {long_hop, Arena::round_length}) {
        const Box path = ship.track.swept(generation, generation + hop);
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
    return std::ranges::all_of(ships_,
                               [&](const Ship& ship) { return lead_of(ship, generation) >= 0; });
}

} // namespace vivace::detail
