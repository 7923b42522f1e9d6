#include "analysis/census/soup_run.hpp"

#include <algorithm>
#include <bit>

#include "analysis/census/plane_run.hpp"
#include "core/rule/two_state.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// Between the checks that take a pass over the tiles.
constexpr std::int64_t sample_interval = 8 * Arena::longest_run;
constexpr std::int64_t longest_soup = 1 << 16;
/// With more tiles awake than this, a soup is taken to be chaotic.
constexpr int few_tiles = 320;

} // namespace

Sighting SmallAsh::find(const Arena::SmallPart& part) {
    const auto cell_at = [&](std::uint64_t bits) {
        const int index = std::countr_zero(bits);
        return Point{part.corner.x + (index % 8), part.corner.y + (index / 8)};
    };
    Entry& entry = entries_[mix_bits(part.mask) % entries_.size()];
    if (entry.mask != part.mask) {
        Shape cells;
        for (std::uint64_t bits = part.mask; bits != 0; bits &= bits - 1) {
            cells.emplace_back(cell_at(bits).x, cell_at(bits).y);
        }
        entry = {part.mask, &catalogue_.periodic(anchored(std::move(cells)))};
    }
    return {entry.specimen, cell_at(part.mask)};
}

SoupRun::SoupRun(Catalogue& catalogue, SmallAsh& small_ash, std::int64_t area)
    : catalogue_(catalogue), small_ash_(small_ash),
      arena_(TwoStateRule::takes(shape_rule().rule()) ? TwoStateRule(shape_rule().rule())
                                                      : TwoStateRule()) {
    constexpr std::int64_t usual_area = 256;
    const std::int64_t scale = std::clamp<std::int64_t>(area / usual_area, 1, 4);
    const std::int64_t more = std::max<std::int64_t>(area - (4 * usual_area), 0);
    most_tiles_ = (1536 * scale) + (more / 48);
    most_cells_ = (10'000 * scale) + more;
}

void SoupRun::start(const Shape& soup) {
    state_ = State::running;
    generation_ = 0;
    const Point offset = Arena::centring(soup);
    outside_.reset();
    is_busy_ = false;
    ash_.clear();
    finder_.reset();
    arena_.reset();
    if (!TwoStateRule::takes(shape_rule().rule()) || !arena_.flip(soup, offset)) {
        outside_ = shifted(soup, offset);
        is_busy_ = true;
    }
    fleet_.clear();
}

void SoupRun::advance_until_one_ends(std::span<SoupRun* const> runs) {
    for (bool all_go_on = true; all_go_on;) {
        advance_to_next_look(runs);
        for (SoupRun* const run : runs) {
            run->look();
            all_go_on = all_go_on && run->state_ == State::running;
        }
    }
}

void SoupRun::advance_to_next_look(std::span<SoupRun* const> runs) {
    for (std::int64_t left = Arena::longest_run; left > 0;) {
        std::array<Arena*, Arena::most_together> arenas{};
        std::size_t count = 0;
        std::int64_t hop = left;
        for (SoupRun* const run : runs) {
            if (run->outside_) {
                continue;
            }
            if (const auto stop = run->fleet_.renew(run->generation_, run->generation_ + hop)) {
                hop = *stop - run->generation_;
                arenas[count++] = &run->arena_;
            } else {
                run->leave_arena();
            }
        }
        Arena::advance(std::span(arenas).first(count), hop);
        for (SoupRun* const run : runs) {
            run->generation_ += run->outside_ ? 0 : hop;
        }
        left -= hop;
    }
}

void SoupRun::look() {
    const bool is_sample = generation_ % sample_interval == 0;
    if (is_sample) {
        check_limits();
    }
    if (outside_) {
        finish_outside();
    } else if (arena_.awake().empty() && fleet_.has_left(generation_)) {
        collect_sleeping();
    } else if (is_sample && arena_.awake().count() > most_tiles_) {
        is_busy_ = true;
        state_ = State::unsettled;
    } else if (!arena_.has_room()) {
        leave_arena();
        finish_outside();
    } else if (is_sample && shows_cycle()) {
        state_ = State::settled;
    } else if (generation_ >= longest_soup) {
        is_busy_ = arena_.awake().count() > few_tiles;
        state_ = State::unsettled;
    } else {
        fleet_.recruit(generation_);
    }
}

Shape SoupRun::replay(const Shape& soup, std::int64_t generation) {
    start(soup);
    SoupRun* const self = this;
    while (generation_ < generation && !outside_ && arena_.has_room()) {
        check_limits();
        advance_to_next_look({&self, 1});
        if (!outside_ && arena_.has_room()) {
            fleet_.recruit(generation_);
        }
    }
    if (generation_ == generation) {
        return cells();
    }
    PlaneRun plane(shape_rule(), cells());
    plane.advance(generation - generation_);
    return plane.cells();
}

Shape SoupRun::cells() const {
    if (outside_) {
        return *outside_;
    }
    Shape cells;
    arena_.list(arena_.extent(), cells);
    Ash ships;
    fleet_.add_ships(generation_, ships);
    return united(cells, ash_at(shape_rule(), ships, 0));
}

void SoupRun::collect_sleeping() {
    if (arena_.split()) {
        for (const Arena::SmallPart& part : arena_.small_parts()) {
            ash_.push_back(small_ash_.find(part));
        }
        for (const Shape& part : arena_.large_parts()) {
            ash_.push_back({&catalogue_.periodic(anchored(part)), part.front()});
        }
    } else {
        Shape cells;
        arena_.list(arena_.extent(), cells);
        ash_ = independent_parts(catalogue_, cells, {Arena::round_length});
    }
    fleet_.add_ships(generation_, ash_);
    state_ = State::settled;
}

bool SoupRun::collect(const Shape& cells, std::int64_t longest_period) {
    std::optional<Ash> ash = find_ash(catalogue_, cells, {1, longest_period});
    if (ash) {
        ash_ = std::move(*ash);
    }
    return ash.has_value();
}

bool SoupRun::shows_cycle() {
    // A few idle tiles cost less than watching every soup closely.
    constexpr std::int64_t first_sample = 1024;
    if (generation_ < first_sample || arena_.awake().empty()) {
        return false;
    }
    const std::optional<std::uint64_t> samples = finder_.observe(arena_.fingerprint());
    return samples && collect(cells(), static_cast<std::int64_t>(*samples) * sample_interval);
}

void SoupRun::leave_arena() {
    is_busy_ = arena_.awake().count() > few_tiles;
    outside_ = cells();
}

void SoupRun::finish_outside() {
    constexpr std::int64_t longest_period = 512;
    constexpr std::int64_t stretch = 512;

    state_ = State::unsettled;
    if (std::ssize(*outside_) > most_cells_) {
        return;
    }
    // What gets this far without chaos is made of ships, puffers and replicators, and is regular.
    PlaneRun plane(shape_rule(), *outside_, is_busy_ ? Engine::automatic : Engine::hash);
    std::array<std::int64_t, 4> recent{};
    for (std::int64_t next_attempt = 0;;) {
        std::ranges::rotate(recent, recent.end() - 1);
        recent.front() = plane.population();
        // An attempt that fails is dear, so it waits for a population that is nearly steady.
        const auto [least, most] = std::ranges::minmax(recent);
        const bool is_last = generation_ >= longest_soup;
        const bool is_due = generation_ >= next_attempt && most - least <= 32 + (most / 16);
        const bool is_too_large = recent.front() > most_cells_;
        if (is_too_large || is_last || is_due) {
            next_attempt = generation_ + (generation_ / 2);
            std::optional<Shape> listed = plane.listed_cells();
            if (!listed) {
                return;
            }
            outside_ = std::move(listed);
            if (is_too_large) {
                return;
            }
            if (collect(*outside_, longest_period)) {
                state_ = State::settled;
            }
            if (is_last || state_ == State::settled) {
                return;
            }
        }
        plane.advance(stretch);
        generation_ += stretch;
    }
}

} // namespace vivace::detail
