/// The population, which is cheap to watch, says when a closer look is worth while: once it
/// repeats, the pattern may have settled, and once it rises steadily, it may be a gun or a puffer.
/// If it rises ever faster, under a rule whose soups do that too, the pattern explodes.

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include <vivace/soup.hpp>

#include "analysis/identify/growth.hpp"
#include "analysis/identify/inquiry.hpp"
#include "core/text/commas.hpp"

namespace vivace::detail {
namespace {

/// The cells can take this many times as long to repeat as the population does.
constexpr std::int64_t most_multiples = 12;

Identity describe_growth(const Orbit& source, std::int64_t period, std::int64_t rise,
                         const Integer& horizon) {
    Identity identity{.kind = Identity::Kind::grows};
    set_motion(identity, source.period, source.shift.x, source.shift.y);
    if (const std::int64_t laps = period / source.period; rise % laps == 0) {
        identity.growth = rise / laps;
    }
    identity.evidence = fmt::format(
        "a part recurs {} with period {}, while the population rises by {} every {} generations, "
        "as it still does at generation {}",
        source.moves() ? fmt::format("({},{}) further on", source.shift.x, source.shift.y)
                       : "in place",
        with_commas(source.period), with_commas(rise), with_commas(period), with_commas(horizon));
    return identity;
}

class PlaneExaminer final : public Examiner {
public:
    explicit PlaneExaminer(Inquiry& inquiry)
        : inquiry_(inquiry), first_population_(inquiry.pattern().population()),
          most_cells_((first_population_ * 8) +
                      std::max<std::int64_t>(2 * inquiry.limit(), 200'000)),
          longest_history_(std::clamp<std::int64_t>(inquiry.list_memory() / 64, 1 << 17, 1 << 22)) {
    }

    std::optional<Identity> examine(const Universe& universe, const Integer& population,
                                    std::int64_t elapsed) override {
        remember(population);
        const bool outgrown = population > most_cells_;
        const bool is_last_chance = outgrown || elapsed == inquiry_.limit();
        if (elapsed < next_look_ && !is_last_chance) {
            return std::nullopt;
        }
        next_look_ = elapsed + 8 + (std::ssize(populations_) / 8);

        std::optional<Identity> verdict;
        const std::optional<Trend> trend = find_trend(populations_);
        if (trend && trend->rise == 0) {
            // The longer the calm lasts, the longer the periods that are worth trying.
            const std::int64_t longest = (most_multiples * trend->period) + (trend->length / 16);
            verdict = prove_settled(universe.snapshot(), {trend->period, longest});
        } else if (trend && trend->rise > 0 && elapsed >= growth_doubted_until_) {
            verdict = show_growth(universe.snapshot(), *trend);
        } else if (is_last_chance && !outgrown && may_have_settled(universe.snapshot())) {
            verdict = prove_settled(universe.snapshot(), {1, most_multiples});
        }
        if (!verdict && (outgrown || elapsed >= explosion_doubted_until_)) {
            verdict = show_explosion(universe, elapsed);
        }
        if (!verdict && outgrown) {
            return Identity{
                .evidence = fmt::format(
                    "by generation {} it has swollen to {} cells, and not at a steady rate",
                    with_commas(universe.generation()), with_commas(population))};
        }
        return verdict;
    }

private:
    void remember(const Integer& population) {
        if (std::ssize(populations_) == longest_history_) {
            populations_.erase(populations_.begin(), populations_.begin() + (longest_history_ / 2));
            forgotten_ += longest_history_ / 2;
        }
        // The history only suggests where to look, so it may saturate.
        const Integer most = std::int64_t{1} << 60;
        populations_.push_back(std::clamp(population - first_population_, -most, most).to_int64());
    }

    std::int64_t elapsed_at(const Pattern& pattern) const {
        return (pattern.generation() - inquiry_.pattern().generation()).to_int64();
    }

    /// A close look at very many cells takes long, so their population must first come back.
    bool may_have_settled(const Pattern& now) {
        constexpr std::int64_t few_cells = 100'000;
        const Integer population = now.population();
        if (population <= few_cells) {
            return true;
        }
        Universe universe = inquiry_.start(now);
        for (std::int64_t i = 0; i < most_multiples * most_multiples; ++i) {
            inquiry_.advance(universe, 1);
            if (universe.population() == population) {
                return true;
            }
        }
        return false;
    }

    std::optional<Identity> prove_settled(const Pattern& present, Periods periods) {
        const Pattern now = inquiry_.at_even_generation(present);
        const std::optional<Shape> shape = inquiry_.shape_of(now);
        const std::optional<Ash> ash =
            shape ? find_ash(inquiry_.catalogue(), *shape, periods) : std::nullopt;
        if (!ash || ash->empty()) {
            return std::nullopt;
        }
        const Integer period = common_period(*ash);
        const std::int64_t proved_at = elapsed_at(now);
        const std::int64_t settled_at = inquiry_.first_time(
            repeats_from(period), proved_at, [&](const Pattern& pattern, std::int64_t elapsed) {
                return inquiry_.shape_of(pattern) ==
                       ash_at(inquiry_.shape_rule(), *ash, elapsed - proved_at);
            });

        const auto shift_of = [&](const Sighting& part) {
            const Orbit& orbit = part.specimen->orbit;
            const Integer laps = period / orbit.period;
            return std::pair(laps * orbit.shift.x, laps * orbit.shift.y);
        };
        const auto shift = shift_of(ash->front());
        if (settled_at == 0 && std::ranges::all_of(*ash, [&](const Sighting& part) {
                return shift_of(part) == shift;
            })) {
            return inquiry_.periodic(period, shift.first, shift.second, *ash);
        }
        return inquiry_.settled(settled_at, period, *ash);
    }

    /// The cells cannot have begun to repeat before the population did.
    std::int64_t repeats_from(const Integer& period) const {
        const std::int64_t lag = std::min<Integer>(period, populations_.size()).to_int64();
        for (std::int64_t i = std::ssize(populations_) - 1 - lag; i >= 0; --i) {
            if (populations_[i] != populations_[i + lag]) {
                return forgotten_ + i + 1;
            }
        }
        return 0;
    }

    std::optional<Identity> show_growth(const Pattern& present, const Trend& trend) {
        const Pattern now = inquiry_.at_even_generation(present);
        const std::int64_t stride =
            std::lcm(trend.period, inquiry_.shape_rule().background_period());
        const std::int64_t longest = std::min(most_multiples * stride, trend.length);
        for (std::int64_t period = stride; period <= longest; period += stride) {
            if (const std::optional<RecurringPart> part = recurring_part(now, period)) {
                const std::int64_t rise = trend.rise * (period / trend.period);
                const std::optional<Integer> horizon = confirm_rise(now, period, rise);
                if (!horizon) {
                    return std::nullopt;
                }
                return describe_growth(source_of_growth(now, period, *part), period, rise,
                                       *horizon);
            }
        }
        growth_doubted_until_ = 2 * elapsed_at(now);
        return std::nullopt;
    }

    std::optional<Identity> show_explosion(const Universe& universe, std::int64_t elapsed) {
        constexpr std::int64_t least_rise = 12'500;
        const std::int64_t least = std::ranges::min(populations_);
        if (populations_.back() - least < (first_population_ / 2) + least_rise) {
            return std::nullopt;
        }
        if (slope_of(populations_, least) < least_explosive_slope) {
            return std::nullopt;
        }
        if (!soup_explodes(elapsed)) {
            explosion_doubted_until_ = 2 * elapsed;
            return std::nullopt;
        }
        return Identity{
            .kind = Identity::Kind::explodes,
            .evidence = fmt::format("by generation {} it has swollen to {} cells, ever faster, and "
                                    "soups of this rule are explosive",
                                    with_commas(universe.generation()),
                                    with_commas(universe.population()))};
    }

    /// Under a tame rule, what swells may be a breeder, or a long line that will yet settle.
    bool soup_explodes(std::int64_t elapsed) {
        constexpr std::int64_t side = 64;
        constexpr std::int64_t looks = 64;
        Pattern sample = soup(side, side, {.rule = inquiry_.pattern().rule()});
        sample.set_grid({});
        Universe universe = inquiry_.start(sample);
        for (std::int64_t i = 0; i < looks; ++i) {
            inquiry_.advance(universe, 1 + (4 * elapsed / looks));
            if (universe.population() > 4 * side * side) {
                return true;
            }
        }
        return false;
    }

    std::optional<RecurringPart> recurring_part(const Pattern& now, std::int64_t period) {
        std::array<Shape, 4> states;
        Universe universe = inquiry_.start(now);
        for (std::size_t i = 0; i < states.size(); ++i) {
            inquiry_.advance(universe, i == 0 ? 0 : period);
            std::optional<Shape> shape = inquiry_.shape_of(universe.snapshot());
            if (!shape) {
                return std::nullopt;
            }
            states[i] = std::move(*shape);
        }
        return find_recurring_part(inquiry_.catalogue(), states, period);
    }

    /// A fuse burns out, and a gun may be aimed at something. So this leaps far ahead, beyond the
    /// time that it takes to cross the pattern, and checks that the population keeps its promise.
    /// Says how far it went.
    std::optional<Integer> confirm_rise(const Pattern& now, std::int64_t period,
                                        std::int64_t rise) {
        constexpr std::int64_t slowest_crossing = 64; // Generations per cell.
        const Rect bounds = now.bounds().value();
        const auto horizon = std::max<Integer>(
            {std::min<std::int64_t>(inquiry_.limit(), 1 << 20), Integer(period) * 16,
             std::max(bounds.width, bounds.height) * slowest_crossing});

        Universe universe = inquiry_.start(now);
        for (Integer laps; laps * period < horizon;) {
            const Integer leap = std::min(laps + 1, (horizon / period) + 1 - laps);
            inquiry_.advance(universe, leap * period);
            if (universe.population() != now.population() + ((laps + leap) * rise)) {
                const Integer last_true = (laps * period) + elapsed_at(now);
                growth_doubted_until_ = std::min<Integer>(last_true, inquiry_.limit()).to_int64();
                return std::nullopt;
            }
            laps += leap;
        }
        return universe.generation();
    }

    /// The shortest fraction of `orbit` after which the cells in `area` recur.
    std::optional<Orbit> least_orbit(const Pattern& now, const Rect& area, const Orbit& orbit) {
        const Pattern part = now.cropped(area);
        Universe universe = inquiry_.start(now);
        for (std::int64_t laps = orbit.period / inquiry_.shape_rule().background_period(); laps > 0;
             --laps) {
            if (orbit.period % (laps * inquiry_.shape_rule().background_period()) != 0 ||
                orbit.shift.x % laps != 0 || orbit.shift.y % laps != 0) {
                continue;
            }
            const Orbit lap{orbit.period / laps, {orbit.shift.x / laps, orbit.shift.y / laps}};
            inquiry_.advance(universe, now.generation() + lap.period - universe.generation());
            if (universe.snapshot().translated(-lap.shift.x, -lap.shift.y).cropped(area) == part) {
                return lap;
            }
        }
        return std::nullopt;
    }

    /// The population also follows the phases of what is made, so it can take several of the gun's
    /// or the puffer's own periods to repeat.
    Orbit source_of_growth(const Pattern& now, std::int64_t period, const RecurringPart& part) {
        // The head of a stream of large ships looks like a puffer, but debris has short periods.
        constexpr std::int64_t slowest_debris = 60;

        const Pattern third = inquiry_.advanced(now, 2 * period);
        const Rect home = inquiry_.pattern().bounds().value();
        const Rect area{home.x + part.box.left, home.y + part.box.top, part.box.width(),
                        part.box.height()};
        const Orbit whole{period, part.shift};
        const Orbit of_part = least_orbit(third, area, whole).value_or(whole);
        const std::optional<Orbit> at_home = least_orbit(third, home, {period});
        if (!whole.moves()) {
            return at_home ? Orbit{std::lcm(at_home->period, of_part.period)} : whole;
        }
        return at_home && at_home->period > slowest_debris ? *at_home : of_part;
    }

    Inquiry& inquiry_;
    Integer first_population_;
    /// An explosion would take days to follow to the limit.
    Integer most_cells_;
    std::int64_t longest_history_;
    /// Of each generation, less the first one's.
    std::vector<std::int64_t> populations_;
    std::int64_t forgotten_ = 0;
    std::int64_t next_look_ = 0;
    std::int64_t growth_doubted_until_ = 0;
    /// Until then, a puffer has the time to show its period.
    std::int64_t explosion_doubted_until_ = 4096;
};

} // namespace

std::unique_ptr<Examiner> make_plane_examiner(Inquiry& inquiry) {
    return std::make_unique<PlaneExaminer>(inquiry);
}

} // namespace vivace::detail
