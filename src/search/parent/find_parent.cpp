// Puts a pattern on a finite frame, widens the margin, and checks the answer on the engine.
#include <vivace/search.hpp>

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/text/commas.hpp"
#include "pattern/areas.hpp"
#include "pattern/origin.hpp"
#include "search/parent/race.hpp"

namespace vivace {
namespace {

using detail::Box;
using detail::PatternAccess;
using detail::parent::Board;
using detail::parent::Problem;
using detail::sat::Answer;
using Outcome = Parent::Outcome;

constexpr std::int64_t most_generations = 1000;
/// How long a margin is tried, if there is a wider one to go on to.
constexpr int rounds_per_margin = 4;

/// What to ask, on which grid: only its unbounded directions have a margin.
struct Question {
    Grid grid;
    /// The cells that are given.
    Rect area;
    std::int64_t margin = 0;
    bool is_open = false;
};

class ParentFinder {
public:
    ParentFinder(const Pattern& target, const ParentOptions& options)
        : target_(target), options_(options), steps_(options.generations),
          clauses_(detail::TwoStateRule(target.rule()), (target.generation() - steps_).bit(0)),
          watch_(options.time_limit, options.progress, options.memory),
          threads_(detail::resolve_threads(options.threads)) {}

    Parent run() {
        const Grid& grid = target_.grid();
        const std::optional<Rect> bounds = target_.bounds();
        if (!bounds || steps_ == 0) {
            return {Outcome::found, dated(target_)};
        }
        const Rect area =
            grid.is_board() || !options_.orphan ? detail::spanning(grid, *bounds) : *bounds;
        if (options_.orphan) {
            return ask({{}, area, steps_, true});
        }
        if (grid.is_board() || options_.margin) {
            return ask({grid, area, grid.is_board() ? 0 : *options_.margin});
        }
        for (const std::int64_t extra : {0, 2}) {
            const std::int64_t margin = (2 * steps_) + extra;
            if (Parent parent = ask({grid, area, margin}, rounds_per_margin);
                parent.pattern || watch_.is_out_of_time()) {
                return parent;
            }
            // If even a free outside allows no parent, no margin will.
            const Rect around{area.x - extra, area.y - extra, area.width + (2 * extra),
                              area.height + (2 * extra)};
            if (grid.is_unbounded() &&
                ask({grid, around, steps_, true}, rounds_per_margin).outcome == Outcome::none) {
                return {Outcome::none};
            }
        }
        return ask({grid, area, (2 * steps_) + 8});
    }

private:
    Parent ask(const Question& question, std::optional<int> rounds = {}) {
        const bool is_board = question.grid.is_board();
        // A parent's cells can spread by one in each generation, and must not meet the frame.
        const std::int64_t border = question.margin + (question.is_open ? 0 : steps_);
        const detail::Point inset{question.grid.has_width() ? 0 : border,
                                  question.grid.has_height() ? 0 : border};
        const Rect extent{question.area.x - inset.x, question.area.y - inset.y,
                          question.area.width + (2 * inset.x),
                          question.area.height + (2 * inset.y)};
        const int threads = threads_for(extent);
        const Problem problem = pose(question, extent, inset);
        const auto [answer, board] =
            race_methods(problem, {rounds, is_board && watch_.has_time_limit(), threads}, watch_);

        Parent parent{answer == Answer::yes          ? Outcome::found
                      : answer == Answer::undecided  ? Outcome::out_of_time
                      : is_board || question.is_open ? Outcome::none
                                                     : Outcome::none_within_margin};
        parent.margin = question.margin;
        if (board) {
            parent.pattern = pattern_of(*board, problem.frame, question.grid, extent);
            Pattern later = parent.pattern->advanced(steps_);
            later = question.is_open ? later.cropped(question.area) : later;
            parent.wrong_cells = (later ^ target_).population().to_int64();
            if (answer == Answer::yes && parent.wrong_cells != 0) {
                throw Error(
                    "the search found a parent that the engine rejects; please report this");
            }
            if (question.is_open && target_.grid().is_board()) {
                parent.pattern = parent.pattern->translated(inset.x, inset.y);
                parent.pattern->set_grid(problem.frame.grid());
            }
        }
        return parent;
    }

    /// Refuses a job that is too large for one.
    int threads_for(const Rect& extent) const {
        const std::string job =
            fmt::format("going back {} on {} x {} cells",
                        steps_ == 1 ? "a generation" : fmt::format("{} generations", steps_),
                        detail::abbreviated(extent.width), detail::abbreviated(extent.height));
        const double cells = extent.width.to_double() * extent.height.to_double();
        return std::min(threads_,
                        detail::sat::check_job_size(job, cells * static_cast<double>(steps_),
                                                    clauses_.from(0).size(), 1, watch_.memory()));
    }

    Problem pose(const Question& question, const Rect& extent, detail::Point inset) const {
        const std::int64_t width = extent.width.to_int64();
        const std::int64_t height = extent.height.to_int64();
        const bool wraps = question.grid.topology() == Grid::Topology::torus;
        // On a tube, the frame wraps the other way too. No cell is alive at that seam in time.
        Problem problem{
            detail::parent::Frame(question.grid.is_board()
                                      ? question.grid
                                      : Grid(width, height, wraps ? Edges::wrap : Edges::dead)),
            clauses_,
            {},
            {},
            question.is_open,
            Box{0, 0, width, height}.grown(-inset.x, -inset.y)};
        for (std::int64_t generation = 0; generation <= steps_; ++generation) {
            const std::int64_t spread =
                question.is_open ? steps_ - generation : question.margin + generation;
            problem.reach.push_back(
                problem.bounds.grown(std::min(spread, inset.x), std::min(spread, inset.y)));
        }
        const auto bitmap = PatternAccess::cells(target_).share_bitmap(extent);
        problem.target = problem.frame.blank();
        for (std::int64_t cell = 0; cell < width * height; ++cell) {
            problem.target[cell] = bitmap->get(cell % width, cell / width) ? 1 : 0;
        }
        return problem;
    }

    Pattern pattern_of(const Board& board, const detail::parent::Frame& frame, const Grid& grid,
                       const Rect& extent) const {
        Pattern pattern;
        pattern.set_rule(target_.rule());
        pattern.set_grid(grid);
        for (detail::parent::CellIndex cell = 0; cell < frame.size(); ++cell) {
            if (board[cell] != 0) {
                pattern.set(extent.x + frame.place(cell).x, extent.y + frame.place(cell).y);
            }
        }
        return dated(std::move(pattern));
    }

    /// No generation is below 0, but a flashing background must keep its phase.
    Pattern dated(Pattern pattern) const {
        const Integer generation = target_.generation() - steps_;
        const bool flashes = detail::alternates(target_.rule());
        pattern.set_generation(generation >= 0 ? generation : flashes ? generation % 2 : 0);
        PatternAccess::origin(pattern) = PatternAccess::origin(target_);
        return pattern;
    }

    const Pattern& target_;
    const ParentOptions& options_;
    std::int64_t steps_;
    detail::sat::StepClauses clauses_;
    detail::sat::Watch watch_;
    int threads_;
};

} // namespace

Parent find_parent(const Pattern& pattern, const ParentOptions& options) {
    const Pattern target = detail::subject_of(pattern);
    detail::require(target.rule(), detail::TwoStateRule::needs, "the search for a parent");
    if (options.generations < 0 || options.generations > most_generations) {
        throw Error("a parent can be sought from 0 to 1,000 generations back");
    }
    if (options.margin && (*options.margin < 0 || *options.margin > 1000)) {
        throw Error("the `margin` option must be from 0 to 1,000");
    }
    if (options.margin && options.orphan) {
        throw Error(
            "the `orphan` option leaves all around the pattern free; leave out the `margin` "
            "option");
    }
    return ParentFinder(target, options).run();
}

} // namespace vivace
