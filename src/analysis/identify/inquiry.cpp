#include "analysis/identify/inquiry.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <vivace/error.hpp>

#include "analysis/identify/traits.hpp"
#include "analysis/objects/names.hpp"
#include "analysis/objects/separation.hpp"
#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "engine/engines.hpp"

namespace vivace::detail {
namespace {

Integer changed_cells(const Cells& before, const Cells& after) {
    if (!before.has_states() && !after.has_states()) {
        return before.population() + after.population() - ((before & after).population() * 2);
    }
    const auto plane = [](const Cells& cells, std::size_t bit) {
        return bit < cells.planes().size() ? cells.planes()[bit] : Cells();
    };
    Cells changed;
    for (std::size_t bit = 0; bit < std::max(before.planes().size(), after.planes().size());
         ++bit) {
        const Cells a = plane(before, bit);
        const Cells b = plane(after, bit);
        changed = changed | (a - b) | (b - a);
    }
    return changed.population();
}

Orbit orbit_of(const Identity& identity) {
    return {identity.period->to_int64(),
            {identity.dx.value_or(0).to_int64(), identity.dy.value_or(0).to_int64()}};
}

/// `turns_for` a whole shape, in the time of its parts' own periods.
std::vector<Isometry> turns_for_parts(const ShapeRule& shape_rule, const Ash& parts) {
    std::vector<Isometry> turns = shape_rule.turns();
    std::set<const Specimen*> tried;
    for (const auto& [specimen, place] : parts) {
        if (tried.insert(specimen).second) {
            turns =
                turns_for(shape_rule, specimen->shape, specimen->orbit.period, std::move(turns));
        }
    }
    return turns;
}

} // namespace

Inquiry::Inquiry(const Pattern& pattern, const IdentifyOptions& options)
    : pattern_(pattern), options_(options), catalogue_(pattern.rule()),
      limit_(std::clamp<Integer>(options.limit, 0, Integer::power_of_two(56)).to_int64()),
      work_(options.progress, {.total = options.limit, .memory = options.universe.memory}) {
    if (options.limit < 0) {
        throw Error("the limit is " + options.limit.to_string() + ", but cannot be negative");
    }
    if (const auto bounds = pattern.bounds(); bounds && !pattern.grid().is_board()) {
        origin_ = {bounds->x, bounds->y};
    }

    const std::uint64_t memory = work_.memory();
    const std::uint64_t held = PatternAccess::cells(pattern).bytes();
    const std::uint64_t for_a_copy = held + (held / 16);
    check_memory("identifying the pattern", static_cast<double>(held + for_a_copy), memory);
    main_memory_ = std::max((memory - held) / 2, for_a_copy);
    spare_memory_ = memory - held - main_memory_;
}

bool Inquiry::may_leap() const {
    return limit_ > IdentifyOptions().limit &&
           why_not(Engine::hash, pattern_.rule(), pattern_.grid()).empty() &&
           pattern_.grid().is_unbounded();
}

Universe Inquiry::start_within(const Pattern& pattern, std::uint64_t memory, Engine engine) const {
    UniverseOptions options = options_.universe;
    options.memory = std::max<std::uint64_t>(memory, 1);
    options.engine = engine;
    return Universe(pattern, options);
}

Universe Inquiry::start(const Pattern& pattern) const {
    constexpr std::uint64_t most_snapshots = 4;
    const std::uint64_t share = spare_memory_ - list_memory();
    const std::uint64_t snapshots = most_snapshots * PatternAccess::cells(pattern).bytes();
    check_memory("a closer look", static_cast<double>(snapshots), share);
    return start_within(pattern, share - snapshots, options_.universe.engine);
}

void Inquiry::advance(Universe& universe, const Integer& generations) {
    universe.advance(generations);
    check_limits();
}

Pattern Inquiry::advanced(const Pattern& pattern, const Integer& generations) {
    if (generations == 0) {
        return pattern;
    }
    Universe universe = start(pattern);
    advance(universe, generations);
    return universe.snapshot();
}

std::optional<Shape> Inquiry::shape_of(const Pattern& pattern) {
    const Integer size = pattern.population();
    if (size > list_memory() / bytes_per_analysed_cell) {
        lacked_memory_ = lacked_memory_ || size <= most_listed_cells;
        return std::nullopt;
    }
    return list_cells(PatternAccess::cells(pattern), origin_);
}

std::int64_t Inquiry::first_time(std::int64_t low, std::int64_t high,
                                 const std::function<bool(const Pattern&, std::int64_t)>& holds) {
    Pattern earliest = advanced(pattern_, low);
    if (holds(earliest, low)) {
        return low;
    }
    while (high - low > 1) {
        const std::int64_t middle = low + ((high - low) / 2);
        Pattern later = advanced(earliest, middle - low);
        if (holds(later, middle)) {
            high = middle;
        } else {
            low = middle;
            earliest = std::move(later);
        }
    }
    return high;
}

Identity Inquiry::periodic(const Integer& period, const Integer& dx, const Integer& dy,
                           const Ash& parts) {
    // Counted in cells times generations.
    constexpr std::int64_t most_to_trace = 1 << 24;
    constexpr std::int64_t most_to_encode = 1 << 23;

    Identity identity;
    if (dx != 0 || dy != 0) {
        identity.kind = Identity::Kind::spaceship;
        set_motion(identity, period, dx, dy);
    } else {
        identity.kind = period == 1 ? Identity::Kind::still_life : Identity::Kind::oscillator;
        identity.period = period;
    }
    if (!pattern_.grid().is_unbounded()) {
        identity.settles_at = pattern_.generation();
    }
    const bool on_plane = pattern_.grid().is_unbounded();
    const Integer work = pattern_.population() * period;
    // Many oscillators side by side can have a period that nobody could run through.
    const bool is_within_limit = period <= std::max<std::int64_t>(limit_, 1000);
    const bool is_huge = period > IdentifyOptions().limit && (period > 1 << 20 || work > 1 << 30);

    const Pattern even = at_even_generation(pattern_);
    const std::optional<Shape> shape =
        on_plane || work <= most_to_encode ? shape_of(even) : std::nullopt;
    // Tracing a shape measures it too.
    if (is_within_limit && !(on_plane && (is_huge || (shape && work <= most_to_trace)))) {
        measure_period(identity);
    }
    // Apgcodes, objects and traits are of the plane.
    if (!on_plane && !(shape && runs_alike_on_plane(identity, *shape))) {
        return identity;
    }
    identity.apgcode = oversized_label(pattern_.population(), period, identity.dx.has_value());
    if (!shape) {
        return identity;
    }

    const Ash ash =
        parts.empty() && work <= most_to_trace ? parts_of(*shape, orbit_of(identity)) : parts;
    if (TwoStateRule::takes(pattern_.rule()) || work <= most_to_encode) {
        const std::vector<Isometry> turns =
            ash.empty() ? turns_for(shape_rule(), *shape,
                                    std::min<Integer>(period, most_to_encode).to_int64(),
                                    shape_rule().turns())
                        : turns_for_parts(shape_rule(), ash);
        if (work <= most_to_encode) {
            identity.apgcode = apgcode_of(shape_rule(), *shape, orbit_of(identity), turns);
            identity.name = common_name(shape_rule(), identity.apgcode);
        }
        identity.symmetry = symmetry_of(turns, *shape, shape_rule().has_hexagons());
        if (is_within_limit) {
            identity.mod = find_mod(even, *shape, period, turns);
        }
    }
    if (work <= most_to_trace) {
        trace_period(shape_rule(), *shape, orbit_of(identity), identity);
    }
    identity.objects = count_objects(ash);
    if (identity.objects.size() == 1 && identity.objects.front().count == 1) {
        identity.objects.clear();
    }
    return identity;
}

/// A turn or a mirror is undone by doing it a few times, which divide the number of turns.
Integer Inquiry::find_mod(const Pattern& even, const Shape& shape, const Integer& period,
                          std::span<const Isometry> turns) {
    std::optional<Universe> later;
    for (const std::int64_t fraction : {6, 4, 3, 2}) {
        if (std::ssize(turns) % fraction == 0 &&
            period % (fraction * shape_rule().background_period()) == 0) {
            if (!later) {
                later =
                    period > IdentifyOptions().limit && may_leap() ? start_leaping() : start(even);
            }
            advance(*later, even.generation() + (period / fraction) - later->generation());
            const std::optional<Shape> image = later->population() == even.population()
                                                   ? shape_of(later->snapshot())
                                                   : std::nullopt;
            if (image && is_image_of(turns, shape, *image)) {
                return period / fraction;
            }
        }
    }
    return period;
}

/// None if the shape is plainly one object, which saves cataloguing it.
Ash Inquiry::parts_of(const Shape& shape, const Orbit& orbit) {
    const std::vector<Shape> shapes = independent_shapes(shape_rule(), shape, orbit);
    if (shapes.size() == 1 && std::ssize(shape) * orbit.period <= most_cells_to_separate &&
        separate(shape_rule(), shape, orbit).size() == 1) {
        return {};
    }
    const std::optional<Ash> fleet =
        orbit.moves() ? find_ash(catalogue_, shape, {orbit.period, orbit.period}) : std::nullopt;
    return fleet ? *fleet : independent_parts(catalogue_, shapes);
}

void Inquiry::measure_period(Identity& identity) {
    Universe universe = start(pattern_);
    Pattern before = pattern_;
    Integer population = before.population();
    Integer changes;
    identity.min_population = identity.max_population = population;
    for (Integer generation; generation < *identity.period; generation += 1) {
        advance(universe, 1);
        Pattern after = universe.snapshot();
        changes += changed_cells(PatternAccess::cells(before), PatternAccess::cells(after));
        population = universe.population();
        identity.min_population = std::min(*identity.min_population, population);
        identity.max_population = std::max(*identity.max_population, population);
        before = std::move(after);
    }
    // Where the background flashes, infinitely many cells change.
    if (shape_rule().background_period() == 1) {
        identity.heat = changes.to_double() / identity.period->to_double();
    }
}

bool Inquiry::runs_alike_on_plane(const Identity& identity, const Shape& shape) const {
    const Orbit expected = orbit_of(identity);
    const auto orbit = find_orbit(shape_rule(), shape, expected.period,
                                  identity.max_population.value_or(0).to_int64());
    return orbit && orbit->period == expected.period && orbit->shift == expected.shift;
}

Identity Inquiry::settled(std::int64_t elapsed, const Integer& period, const Ash& ash) {
    return {.kind = Identity::Kind::settles,
            .period = period,
            .settles_at = pattern_.generation() + elapsed,
            .objects = count_objects(ash)};
}

std::vector<ObjectCount> Inquiry::count_objects(const Ash& ash) {
    std::map<std::size_t, std::uint64_t> counts;
    for (const Sighting& part : ash) {
        for (const Specimen::Part& object : part.specimen->parts) {
            ++counts[object.apgcode];
        }
    }
    std::vector<ObjectCount> objects;
    for (const auto& [object, count] : counts) {
        const std::string& apgcode = catalogue_.apgcodes()[object];
        objects.push_back({apgcode, common_name(shape_rule(), apgcode), count});
    }
    std::ranges::sort(objects, {}, [](const ObjectCount& object) {
        return std::tuple(~object.count, object.name.empty(), std::string_view(object.name),
                          std::string_view(object.apgcode));
    });
    return objects;
}

Integer common_period(const Ash& ash) {
    Integer period = 1;
    for (const Sighting& part : ash) {
        const Integer own = part.specimen->orbit.period;
        period *= own / common_divisor(period, own);
    }
    return period;
}

void set_motion(Identity& identity, const Integer& period, const Integer& dx, const Integer& dy) {
    identity.period = period;
    identity.dx = dx;
    identity.dy = dy;
    if (dx != 0 || dy != 0) {
        identity.speed = speed_of(period, dx, dy);
    }
}

} // namespace vivace::detail
