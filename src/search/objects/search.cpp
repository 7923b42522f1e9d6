// Gives the formulas of a search their turns, and sorts their solutions into new objects.
#include <vivace/search.hpp>

#include <algorithm>
#include <bit>
#include <deque>
#include <set>

#include <fmt/core.h>

#include <vivace/error.hpp>
#include <vivace/objects.hpp>

#include "core/system/machine.hpp"
#include "search/objects/formula.hpp"
#include "search/sat/watch.hpp"

namespace vivace {

using detail::object_search::SymmetricBox;
using detail::object_search::Wanted;

namespace {

constexpr std::int64_t first_turn_conflicts = 5000;

/// A formula that is not yet exhausted.
struct Task {
    std::unique_ptr<detail::object_search::Formula> formula;
    std::int64_t conflicts_per_turn = first_turn_conflicts;
};

Wanted checked_wishes(std::int64_t width, std::int64_t height, const SearchOptions& options) {
    detail::require(options.rule, detail::TwoStateRule::needs, "the search for objects");
    const bool flashes = detail::alternates(options.rule);
    if (width < 1 || height < 1 || options.period < 1 || options.max_population.value_or(1) < 1) {
        throw Error("a search needs a size, a period and a population of at least 1");
    }
    // On longer chains of generations the solver takes seconds to notice that it should stop.
    if (constexpr std::int64_t longest_period = 1000; options.period > longest_period) {
        throw Error("a search takes periods up to 1,000; give a shorter one");
    }
    if (flashes && options.period % 2 != 0) {
        throw Error("under " + options.rule.to_string() +
                    " the background flashes, so every period is even; give an even one");
    }
    if (std::max(options.dx, options.dy) > options.period ||
        std::min(options.dx, options.dy) < -options.period) {
        throw Error("nothing moves more than a cell a generation; give a longer period, or a "
                    "shorter move");
    }
    return {options.period, {options.dx, options.dy}, options.max_population, flashes};
}

bool has_symmetry(const Pattern& object, const SymmetricBox& box) {
    const detail::Shape shape = *detail::list_cells(detail::PatternAccess::cells(object));
    return std::ranges::all_of(box.generators, [&](detail::Orientation turn) {
        return std::ranges::all_of(shape, [&](detail::Point cell) {
            const detail::Point image = box.image(cell, turn);
            return object.get(image.x, image.y);
        });
    });
}

} // namespace

struct Search::State {
    State(std::int64_t width, std::int64_t height, const SearchOptions& given)
        : options(given), wanted(checked_wishes(width, height, given)),
          clauses(detail::TwoStateRule(given.rule), false),
          memory(detail::resolve_memory(given.memory)) {
        const auto boxes =
            detail::object_search::symmetric_boxes(given.symmetry, width, height, wanted.move);
        const double area = static_cast<double>(width) * static_cast<double>(height);
        const auto period = static_cast<double>(wanted.period);
        // Counting the population takes about as much as this many more clauses for each cell.
        const double counting =
            2 * std::min<double>(wanted.max_population.value_or(0), area) / period;
        const int room = detail::sat::check_job_size(
            fmt::format("period {} in {} x {} cells", wanted.period, width, height), area * period,
            clauses.from(0).size() + static_cast<std::size_t>(counting),
            static_cast<int>(boxes.size()), memory);

        threads = std::min(detail::resolve_threads(given.threads), room);
        const int bits = std::bit_width(std::max<std::size_t>(threads / boxes.size(), 1)) - 1;
        for (const SymmetricBox& box : boxes) {
            for (unsigned number = 0; number < 1U << bits; ++number) {
                tasks.push_back({std::make_unique<detail::object_search::Formula>(
                    box, wanted, clauses, detail::object_search::Share{bits, number})});
            }
        }
    }

    /// Until a formula has a solution or is exhausted, or the watch says stop.
    void take_turns(detail::sat::Watch& watch) {
        const int members = std::min(threads, static_cast<int>(tasks.size()));
        std::vector<detail::sat::Answer> answers(tasks.size(), detail::sat::Answer::undecided);
        watch.race(members, [&](int member, int count) {
            while (true) {
                for (std::size_t i = member; i < tasks.size(); i += count) {
                    Task& task = tasks[i];
                    const bool has_own_thread = std::ssize(tasks) <= count;
                    answers[i] = task.formula->solve(has_own_thread ? detail::sat::unlimited
                                                                    : task.conflicts_per_turn);
                    if (answers[i] != detail::sat::Answer::undecided) {
                        return;
                    }
                    task.conflicts_per_turn += first_turn_conflicts;
                }
            }
        });
        const auto sorting = detail::Work::unstoppable(); // A solution comes only once.
        for (std::size_t i = tasks.size(); i-- > 0;) {
            if (answers[i] == detail::sat::Answer::yes) {
                sort_out(tasks[i].formula->take_solution(), tasks[i].formula->box());
            } else if (answers[i] == detail::sat::Answer::no) {
                tasks.erase(tasks.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
    }

    /// A solution may be several objects, of which any or none is as wanted.
    void sort_out(const detail::Shape& solution, const SymmetricBox& box) {
        const Pattern whole = detail::to_pattern(solution, options.rule);
        for (const Object& object : objects(whole, {.limit = wanted.period, .memory = memory})) {
            if (object.period == wanted.period && object.dx.value_or(0) == options.dx &&
                object.dy.value_or(0) == options.dy && has_symmetry(object.pattern, box) &&
                given_codes.insert(object.apgcode).second) {
                if (object.pattern.advanced(wanted.period) !=
                    object.pattern.translated(options.dx, options.dy)) {
                    throw Error("the engine rejects an object that was found; please report this");
                }
                const Rect& place = object.bounds;
                ready.push_back(object.pattern.translated(-place.x, -place.y));
            }
        }
    }

    SearchOptions options;
    Wanted wanted;
    detail::sat::StepClauses clauses;
    std::uint64_t memory;
    int threads = 1;
    double seconds_spent = 0;
    bool is_out_of_time = false;
    std::vector<Task> tasks;
    std::set<std::string> given_codes;
    std::deque<Pattern> ready;
};

Search::Search(std::int64_t width, std::int64_t height, const SearchOptions& options)
    : state_(std::make_unique<State>(width, height, options)) {}

Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

std::optional<Pattern> Search::next(const ProgressCallback& progress) {
    State& state = *state_;
    detail::sat::Watch watch(state.options.time_limit, progress, state.memory, state.seconds_spent);
    while (state.ready.empty() && !state.tasks.empty() && !watch.is_out_of_time()) {
        state.take_turns(watch);
    }
    state.seconds_spent = watch.seconds();
    if (state.ready.empty()) {
        state.is_out_of_time = !state.tasks.empty();
        return std::nullopt;
    }
    Pattern found = std::move(state.ready.front());
    state.ready.pop_front();
    return found;
}

bool Search::is_out_of_time() const {
    return state_->is_out_of_time;
}

} // namespace vivace
