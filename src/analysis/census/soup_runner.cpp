#include "analysis/census/soup_runner.hpp"

#include <vivace/universe.hpp>

#include "analysis/objects/ash.hpp"

namespace vivace::detail {
namespace {

/// Between the checks that take a pass over the tiles.
constexpr std::int64_t sample_interval = 8 * Arena::longest_run;

} // namespace

bool SoupRunner::run(const SoupRows& soup) {
    arena_.reset(soup);
    fleet_.clear();
    finder_.reset();
    ash_.clear();
    generation_ = 0;

    while (generation_ < most_generations) {
        const std::int64_t next_look = generation_ + Arena::longest_run;
        while (generation_ < next_look) {
            const std::optional<std::int64_t> stop = fleet_.renew(generation_, next_look);
            if (!stop) {
                return finish_outside();
            }
            arena_.advance(*stop - generation_);
            generation_ = *stop;
        }
        if (arena_.awake().strips == 0 && fleet_.has_left(generation_)) {
            return collect_sleeping();
        }
        if (generation_ % sample_interval == 0 && arena_.awake().count() > most_tiles) {
            return false;
        }
        if (!arena_.has_room()) {
            return finish_outside();
        }
        if (shows_cycle()) {
            return true;
        }
        fleet_.recruit(generation_);
    }
    return false;
}

Shape SoupRunner::all_cells() const {
    Shape cells;
    arena_.list(arena_.extent(), cells);
    for (const Fleet::Ship& ship : fleet_.ships()) {
        cells = united(cells, fleet_.cells_of(ship, generation_));
    }
    return cells;
}

bool SoupRunner::collect_sleeping() {
    if (!arena_.split([&](const Shape& part) { ash_.push_back(&catalogue_.periodic(part)); })) {
        Shape cells;
        arena_.list(arena_.extent(), cells);
        ash_.clear();
        for (const Sighting& part : independent_parts(catalogue_, cells, {Arena::round_length})) {
            ash_.push_back(part.specimen);
        }
    }
    for (const Fleet::Ship& ship : fleet_.ships()) {
        ash_.push_back(ship.specimen);
    }
    return true;
}

bool SoupRunner::collect(const Shape& cells, std::int64_t longest_period) {
    const std::optional<Ash> ash = find_ash(catalogue_, cells, {1, longest_period});
    for (const Sighting& part : ash.value_or(Ash())) {
        ash_.push_back(part.specimen);
    }
    return ash.has_value();
}

bool SoupRunner::shows_cycle() {
    // A few idle tiles cost less than watching every soup closely.
    constexpr std::int64_t first_sample = 1024;
    if (generation_ < first_sample || generation_ % sample_interval != 0 ||
        arena_.awake().strips == 0) {
        return false;
    }
    const std::optional<std::uint64_t> samples = finder_.observe(arena_.fingerprint());
    return samples && collect(all_cells(), static_cast<std::int64_t>(*samples) * sample_interval);
}

bool SoupRunner::finish_outside() {
    constexpr std::int64_t longest_period = 512;
    constexpr std::int64_t stretch = 512;

    const Shape cells = all_cells();
    if (std::ssize(cells) > most_cells) {
        return false;
    }
    if (collect(cells, longest_period)) {
        return true;
    }
    Pattern pattern;
    pattern.set_rule(catalogue_.shape_rule().rule());
    PatternAccess::set_cells(pattern, to_cells(cells));
    Universe universe(std::move(pattern), {.threads = 1});
    while (generation_ < most_generations) {
        for (const std::int64_t stop = std::min(2 * generation_, most_generations);
             generation_ < stop; generation_ += stretch) {
            universe.advance(stretch);
            if (universe.population() > most_cells) {
                return false;
            }
        }
        if (collect(list_cells(PatternAccess::cells(universe.snapshot())).value(),
                    longest_period)) {
            return true;
        }
    }
    return false;
}

} // namespace vivace::detail
