#include "analysis/identify/inquiry.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <vivace/error.hpp>

#include "analysis/objects/names.hpp"
#include "core/system/machine.hpp"

namespace vivace::detail {
namespace {

Integer common_divisor(Integer a, Integer b) {
    while (b != 0) {
        a = std::exchange(b, a % b);
    }
    return a;
}

std::string speed_of(const Integer& period, const Integer& dx, const Integer& dy) {
    const Integer across = std::max(dx, -dx);
    const Integer down = std::max(dy, -dy);
    const Integer divisor = common_divisor(period, common_divisor(across, down));
    const Integer major = std::max(across, down) / divisor;
    const Integer minor = std::min(across, down) / divisor;
    const std::string unit = period == divisor ? "c" : "c/" + (period / divisor).to_string();
    if (minor != 0 && minor != major) {
        return '(' + major.to_string() + ',' + minor.to_string() + ')' + unit;
    }
    return (major == 1 ? "" : major.to_string()) + unit +
           (minor == 0 ? " orthogonal" : " diagonal");
}

} // namespace

Inquiry::Inquiry(const Pattern& pattern, const IdentifyOptions& options)
    : pattern_(pattern), options_(options), catalogue_(pattern.rule()),
      limit_(std::clamp<Integer>(options.limit, 0, Integer::power_of_two(56)).to_int64()),
      memory_(resolve_memory(options.universe.memory)) {
    if (options.limit < 0) {
        throw Error("the limit is " + options.limit.to_string() + ", but cannot be negative");
    }
    if (const auto bounds = pattern.bounds(); bounds && !pattern.grid().is_board()) {
        origin_ = {bounds->x, bounds->y};
    }
    catalogue_.shape_rule().set_poll([this] {
        if (!may_go_on()) {
            throw Cancelled();
        }
    });
}

bool Inquiry::may_go_on() {
    if (!options_.progress) {
        return true;
    }
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report_) {
        return true;
    }
    next_report_ = now + std::chrono::milliseconds(50);
    return options_.progress({elapsed_, options_.limit});
}

void Inquiry::advance(Universe& universe, const Integer& generations) {
    if (!may_go_on() ||
        !universe.advance(generations, [this](const Progress&) { return may_go_on(); })) {
        throw Cancelled();
    }
}

Pattern Inquiry::advanced(const Pattern& pattern, const Integer& generations) {
    if (generations == 0) {
        return pattern;
    }
    Universe universe = start(pattern);
    advance(universe, generations);
    return universe.snapshot();
}

std::optional<Shape> Inquiry::shape_of(const Pattern& pattern) const {
    constexpr std::uint64_t bytes_per_cell = 96; // With the copies that an analysis makes.
    if (pattern.population() > memory_ / bytes_per_cell) {
        return std::nullopt;
    }
    return list_cells(PatternAccess::cells(pattern), origin_);
}

Identity Inquiry::periodic(const Integer& period, const Integer& dx, const Integer& dy) {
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
    // Many oscillators side by side can have a period that nobody could run through.
    if (period <= std::max<std::int64_t>(limit_, 1000)) {
        measure_period(identity);
    }
    identity.apgcode = canonical_apgcode(identity);
    identity.name = common_name(shape_rule(), identity.apgcode);
    return identity;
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
        changes += population - ((before & after).population() * 2);
        population = universe.population();
        changes += population;
        identity.min_population = std::min(*identity.min_population, population);
        identity.max_population = std::max(*identity.max_population, population);
        before = std::move(after);
    }
    // Where the background flashes, infinitely many cells change.
    if (shape_rule().background_period() == 1) {
        identity.heat = changes.to_double() / identity.period->to_double();
    }
}

/// Empty for a pattern that needs the edges of its grid, since apgcodes are of the plane.
std::string Inquiry::canonical_apgcode(const Identity& identity) {
    constexpr std::int64_t most_work = 1 << 23;
    const Integer& period = *identity.period;
    const bool on_plane = pattern_.grid().is_unbounded();
    std::optional<Shape> shape;
    if (pattern_.population() * period <= most_work) {
        shape =
            shape_of(advanced(pattern_, pattern_.generation() % shape_rule().background_period()));
    }
    if (!shape) {
        return on_plane ? oversized_label(pattern_.population(), period, identity.dx.has_value())
                        : std::string();
    }
    const Orbit expected{period.to_int64(),
                         {identity.dx.value_or(0).to_int64(), identity.dy.value_or(0).to_int64()}};
    if (!on_plane) {
        const auto orbit = find_orbit(shape_rule(), *shape, expected.period,
                                      (identity.max_population.value_or(0)).to_int64());
        if (!orbit || orbit->period != expected.period || orbit->shift != expected.shift) {
            return {};
        }
    }
    return apgcode_of(shape_rule(), *shape, expected);
}

Identity Inquiry::settled(std::int64_t elapsed, const Integer& period, const Ash& ash) {
    Identity identity{.kind = Identity::Kind::settles, .period = period};
    identity.settles_at = pattern_.generation() + elapsed;
    std::map<std::size_t, std::uint64_t> counts;
    for (const Sighting& part : ash) {
        for (const std::size_t object : part.specimen->objects) {
            ++counts[object];
        }
    }
    for (const auto& [object, count] : counts) {
        const std::string& apgcode = catalogue_.apgcodes()[object];
        identity.objects.push_back({apgcode, common_name(shape_rule(), apgcode), count});
    }
    std::ranges::sort(identity.objects, {}, [](const ObjectCount& object) {
        return std::tuple(~object.count, object.name.empty(), std::string_view(object.name),
                          std::string_view(object.apgcode));
    });
    return identity;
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

Identity undecided(std::string evidence) {
    return {.evidence = std::move(evidence)};
}

} // namespace vivace::detail
