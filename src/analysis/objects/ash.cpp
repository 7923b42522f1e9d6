#include "analysis/objects/ash.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <vivace/universe.hpp>

#include "core/rule/two_state.hpp"
#include "core/work.hpp"
#include "engine/recurrence/milestone.hpp"
#include "engine/recurrence/track_index.hpp"

namespace vivace::detail {
namespace {

// Both are distances beyond the reach of the rule.

/// A ship that would pass this close to something may be a part of it, like a glider in a loop.
constexpr std::int64_t berth = 6;
/// The parts of some spaceships, such as Corderships, lie this far apart.
constexpr std::int64_t loose_gap = 22;

std::vector<Track> tracks_of(const Ash& ash) {
    std::vector<Track> tracks(ash.size());
    std::ranges::transform(ash, tracks.begin(), &Sighting::track);
    return tracks;
}

/// The ships that are escaping, and the other cells.
std::pair<Ash, Shape> set_ships_aside(Catalogue& catalogue, const Shape& shape, std::int64_t gap) {
    const ShapeRule& shape_rule = catalogue.shape_rule();
    Ash ships;
    std::vector<Track> standing;
    std::uint64_t steps = 0;
    for (const Shape& cluster : clusters(shape, shape_rule.reach() + gap)) {
        check_limits_at(++steps);
        if (const Specimen* const ship = catalogue.spaceship(anchored(cluster))) {
            ships.push_back({ship, cluster.front()});
        } else {
            standing.push_back(Track::standing(box_of(cluster)));
        }
    }
    TrackIndex obstacles(std::move(standing));
    std::erase_if(ships, [&](const Sighting& ship) {
        return obstacles.any_meets(ship.track(), shape_rule.reach() + berth);
    });
    Shape rest = without(shape, ash_at(shape_rule, ships, 0));
    return {std::move(ships), std::move(rest)};
}

} // namespace

std::optional<Orbit> find_recurrence(const ShapeRule& shape_rule, const Shape& shape,
                                     Periods periods, std::int64_t widest) {
    constexpr std::size_t large = 1000;
    const std::size_t most_cells = (16 * shape.size()) + large;
    if (shape.size() < large) {
        // Most that come back do so soon. For the rest, tiles are quicker than lists of cells.
        constexpr std::size_t worth_tiles = 24;
        constexpr std::int64_t short_period = 16;
        const bool is_all = shape.size() < worth_tiles || !TwoStateRule::takes(shape_rule.rule()) ||
                            periods.stride != 1 || periods.longest <= short_period;
        const std::optional<Orbit> orbit = find_orbit(
            shape_rule, shape, is_all ? periods.longest : short_period, most_cells, widest);
        if (orbit || is_all) {
            return orbit;
        }
    }
    const Pattern pattern = to_pattern(shape, shape_rule.rule(), shape_rule.first_generation());
    const Milestone start(pattern);
    // The rest is for the lists of cells, and for any run that this one serves.
    Universe universe(pattern, {.threads = 1, .memory = Work().memory() / 4});
    const std::int64_t stride = std::lcm(periods.stride, shape_rule.background_period());
    for (std::int64_t period = stride; period <= periods.longest; period += stride) {
        check_limits();
        universe.advance(stride);
        const Integer population = universe.population();
        if (population > most_cells) {
            break;
        }
        if (period % 64 == 0 && widest != any_width) {
            const Rect box = universe.bounds().value_or(Rect{});
            if (population == 0 || std::max(box.width, box.height) > widest) {
                break;
            }
        }
        if (const std::optional<Origin> shift = start.shift_in(universe, population)) {
            return Orbit{period, {shift->x.to_int64(), shift->y.to_int64()}};
        }
    }
    return std::nullopt;
}

bool keep_apart(const ShapeRule& shape_rule, const Ash& parts) {
    if (parts.size() < 2) {
        return true;
    }
    TrackIndex index(tracks_of(parts));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Orbit& orbit = parts[i].specimen->orbit;
        if ((orbit.period > 1 || orbit.moves()) && index.any_meets(i, shape_rule.reach())) {
            return false;
        }
    }
    return true;
}

std::vector<Shape> independent_shapes(const ShapeRule& shape_rule, const Shape& shape,
                                      const Orbit& orbit) {
    if (orbit.moves()) {
        return {shape};
    }
    std::vector<Shape> shapes =
        clusters(envelope_of(shape_rule, shape, orbit.period), shape_rule.reach());
    for (std::uint64_t steps = 0; Shape & region : shapes) {
        check_limits_at(++steps);
        region = intersected(shape, region);
    }
    return shapes;
}

Ash independent_parts(Catalogue& catalogue, const std::vector<Shape>& shapes) {
    Ash parts;
    for (const Shape& shape : shapes) {
        check_limits_at(parts.size() + 1);
        parts.push_back({&catalogue.periodic(anchored(shape)), shape.front()});
    }
    return parts;
}

Ash independent_parts(Catalogue& catalogue, const Shape& shape, const Orbit& orbit) {
    return independent_parts(catalogue, independent_shapes(catalogue.shape_rule(), shape, orbit));
}

std::optional<Ash> find_ash(Catalogue& catalogue, const Shape& shape, Periods periods) {
    std::optional<std::size_t> restless_size;
    for (const std::int64_t gap : {std::int64_t{0}, loose_gap}) {
        const auto [ships, rest] = set_ships_aside(catalogue, shape, gap);
        if (rest.size() == restless_size || !keep_apart(catalogue.shape_rule(), ships)) {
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
        TrackIndex others(tracks_of(ash));
        if (std::ranges::none_of(ships, [&](const Sighting& ship) {
                return others.any_meets(ship.track(), catalogue.shape_rule().reach());
            })) {
            ash.insert(ash.end(), ships.begin(), ships.end());
            return ash;
        }
    }
    return std::nullopt;
}

Shape ash_at(const ShapeRule& shape_rule, const Ash& ash, std::int64_t generation) {
    Shape all;
    std::map<const Specimen*, Shape> phases;
    for (const auto& [specimen, place] : ash) {
        Shape& phase = phases[specimen];
        if (phase.empty()) {
            phase = shape_at(shape_rule, specimen->shape, specimen->orbit, generation);
        }
        const Shape part = shifted(phase, place);
        all.insert(all.end(), part.begin(), part.end());
    }
    put_in_order(all);
    return all;
}

} // namespace vivace::detail
