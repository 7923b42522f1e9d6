#include "analysis/objects/ash.hpp"

#include <algorithm>
#include <numeric>

#include <vivace/universe.hpp>

namespace vivace::detail {
namespace {

/// A ship that would pass this close to something may be a part of it, like a glider in a loop.
constexpr std::int64_t berth = 8;
/// The parts of some spaceships, such as Corderships, lie this far apart.
constexpr std::int64_t loose_reach = 24;

/// The tracks that spaceships must keep clear of.
class Obstacles {
public:
    void add(const Track& track) {
        if (track.x.speed != 0 || track.y.speed != 0) {
            moving_.push_back(track);
            return;
        }
        if (standing_.empty()) {
            hull_ = track;
        }
        hull_ = {{std::min(hull_.x.low, track.x.low), std::max(hull_.x.high, track.x.high)},
                 {std::min(hull_.y.low, track.y.low), std::max(hull_.y.high, track.y.high)}};
        standing_.push_back(track);
    }

    bool block(const Track& ship, std::int64_t reach) const {
        const auto meets = [&](const Track& track) { return ship.meets(track, reach); };
        return (meets(hull_) && std::ranges::any_of(standing_, meets)) ||
               std::ranges::any_of(moving_, meets);
    }

private:
    std::vector<Track> moving_;
    std::vector<Track> standing_;
    Track hull_;
};

struct Sorting {
    Ash escaping;
    Shape rest;
};

Sorting set_ships_aside(Catalogue& catalogue, const Shape& shape, std::int64_t reach) {
    Ash ships;
    Obstacles obstacles;
    for (const Shape& cluster : clusters(shape, reach)) {
        if (const Specimen* const ship = catalogue.spaceship(anchored(cluster))) {
            ships.push_back({ship, cluster.front()});
        } else {
            obstacles.add(Track::standing(box_of(cluster)));
        }
    }
    std::erase_if(ships,
                  [&](const Sighting& ship) { return obstacles.block(ship.track(), berth); });
    Shape rest = without(shape, ash_at(catalogue.shape_rule(), ships, 0));
    return {std::move(ships), std::move(rest)};
}

/// A period of `shape`, though perhaps not its least.
std::optional<Orbit> find_recurrence(const ShapeRule& shape_rule, const Shape& shape,
                                     Periods periods) {
    constexpr std::size_t worth_an_engine = 1000;
    const std::size_t most_cells = (16 * shape.size()) + worth_an_engine;
    if (shape.size() < worth_an_engine) {
        return find_orbit(shape_rule, shape, periods.longest, most_cells);
    }
    Pattern pattern;
    pattern.set_rule(shape_rule.rule());
    PatternAccess::set_cells(pattern, to_cells(shape));
    const Rect start = pattern.bounds().value();
    Universe universe(pattern, {.threads = 1});
    const std::int64_t stride = std::lcm(periods.stride, shape_rule.background_period());
    for (std::int64_t period = stride; period <= periods.longest; period += stride) {
        shape_rule.poll();
        universe.advance(stride);
        const Integer population = universe.population();
        if (population > most_cells) {
            break;
        }
        if (population == shape.size()) {
            const Rect now = universe.bounds().value();
            const Point shift{(now.x - start.x).to_int64(), (now.y - start.y).to_int64()};
            if (universe.snapshot() == pattern.translated(shift.x, shift.y)) {
                return Orbit{period, shift};
            }
        }
    }
    return std::nullopt;
}

bool keep_apart(const Ash& ships, const Ash& others) {
    Obstacles obstacles;
    for (const Sighting& other : others) {
        obstacles.add(other.track());
    }
    for (const Sighting& ship : ships) {
        if (obstacles.block(ship.track(), interaction_reach)) {
            return false;
        }
        obstacles.add(ship.track());
    }
    return true;
}

} // namespace

Ash independent_parts(Catalogue& catalogue, const Shape& shape, const Orbit& orbit) {
    if (orbit.moves()) {
        return {{&catalogue.periodic(anchored(shape)), shape.front()}};
    }
    Ash parts;
    for (const Shape& region :
         clusters(envelope_of(catalogue.shape_rule(), shape, orbit.period), interaction_reach)) {
        const Shape part = intersected(shape, region);
        parts.push_back({&catalogue.periodic(anchored(part)), part.front()});
    }
    return parts;
}

std::optional<Ash> find_ash(Catalogue& catalogue, const Shape& shape, Periods periods) {
    std::optional<std::size_t> restless_size;
    for (const std::int64_t reach : {interaction_reach, loose_reach}) {
        const auto [ships, rest] = set_ships_aside(catalogue, shape, reach);
        if (rest.size() == restless_size || !keep_apart(ships, {})) {
            continue;
        }
        Ash ash;
        if (!rest.empty()) {
            const auto orbit = find_recurrence(catalogue.shape_rule(), rest, periods);
            if (!orbit) {
                restless_size = rest.size();
                continue;
            }
            ash = independent_parts(catalogue, rest, *orbit);
        }
        if (keep_apart(ships, ash)) {
            ash.insert(ash.end(), ships.begin(), ships.end());
            return ash;
        }
    }
    return std::nullopt;
}

Shape ash_at(const ShapeRule& shape_rule, const Ash& ash, std::int64_t generation) {
    Shape all;
    for (const auto& [specimen, place] : ash) {
        const Shape part =
            shifted(shape_at(shape_rule, specimen->shape, specimen->orbit, generation), place);
        all.insert(all.end(), part.begin(), part.end());
    }
    tidy(all);
    return all;
}

} // namespace vivace::detail
