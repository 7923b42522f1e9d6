#include "search/parent/race.hpp"

#include <algorithm>
#include <mutex>

#include "core/work.hpp"
#include "search/parent/formula.hpp"
#include "search/parent/near_miss.hpp"
#include "search/parent/sampler.hpp"

namespace vivace::detail::parent {
namespace {

// The work of each method in the first round.
constexpr std::int64_t first_conflicts = 4000;
constexpr std::int64_t first_conflicts_for_last_step = 15'000;
constexpr std::int64_t first_trials = 300'000;
constexpr int first_patience = 12;
/// Up to this many cells, a single step is quicker by formula than by sampling.
constexpr CellIndex small_frame = 1600;

/// Goes back a step at a time, and tries a second parent where the first leads nowhere.
class Stepwise {
public:
    Stepwise(const Problem& problem, int seed)
        : problem_(problem), chance_(seed),
          rarity_{learn_rarity(problem.clauses, 0), learn_rarity(problem.clauses, 1)} {}

    std::optional<Board> attempt(int round) {
        round_ = round;
        return ancestor_of(problem_.target, problem_.steps());
    }

private:
    std::optional<Board> ancestor_of(const Board& board, std::size_t generation) {
        if (generation == 0) {
            return board;
        }
        if (generation == 1 && problem_.steps() > 1 && problem_.frame.size() <= small_frame) {
            Formula formula(problem_, 1, board);
            return formula.solve(first_conflicts_for_last_step * (round_ + 1)) == sat::Answer::yes
                       ? std::optional(formula.parent())
                       : std::nullopt;
        }
        const std::size_t earlier = generation - 1;
        const StepBack step{problem_.frame, problem_.clauses.from(earlier), rarity_[earlier % 2],
                            board, room_at(earlier)};
        for (int tries = 0; tries < 2; ++tries) {
            const auto parent = sample_parent(step, first_patience * (round_ + 1), chance_);
            if (!parent) {
                break;
            }
            if (auto ancestor = ancestor_of(*parent, earlier)) {
                return ancestor;
            }
        }
        return std::nullopt;
    }

    /// Each step back gets its share of the margin.
    Box room_at(std::size_t generation) const {
        const auto part_way = [&](std::int64_t Box::* side) {
            const std::int64_t from = problem_.reach[0].*side;
            return from + ((problem_.bounds.*side - from) * static_cast<std::int64_t>(generation) /
                           static_cast<std::int64_t>(problem_.steps()));
        };
        return {part_way(&Box::left), part_way(&Box::top), part_way(&Box::right),
                part_way(&Box::bottom)};
    }

    const Problem& problem_;
    Metropolis chance_;
    std::array<Rarity, 2> rarity_;
    int round_ = 0;
};

/// The methods that one thread runs. Each is made when its first turn comes.
Verdict run_methods(const Problem& problem, const Effort& effort, int member, bool steps,
                    NearMiss* near_miss) {
    const bool solves = member == 0;
    // A large formula takes long even to write down.
    const int formula_from = steps && problem.frame.size() > small_frame ? 1 : 0;
    // The thread that has the formula ends the race, when there is an end.
    const bool has_end = solves && effort.rounds;
    std::optional<Formula> formula;
    std::optional<Stepwise> stepwise;
    for (int round = 0; !has_end || round < *effort.rounds; ++round) {
        check_limits();
        const std::int64_t growth = std::int64_t{1} << std::min(round, 20);
        if (near_miss != nullptr) {
            near_miss->anneal(first_trials * growth);
            if (near_miss->wrong_cells() == 0) {
                return {sat::Answer::yes, near_miss->best()};
            }
        }
        if (solves && round >= formula_from) {
            if (!formula) {
                formula.emplace(problem, problem.steps(), problem.target);
            }
            const bool is_alone = !steps && !effort.rounds && near_miss == nullptr;
            const sat::Answer answer =
                formula->solve(is_alone ? sat::unlimited : first_conflicts * growth);
            if (answer != sat::Answer::undecided) {
                return {answer, answer == sat::Answer::yes ? std::optional(formula->parent())
                                                           : std::nullopt};
            }
        }
        // An attempt's own work grows with the round too.
        for (auto left = steps ? 1 + (growth / 8) : 0; left > 0; --left) {
            check_limits();
            if (!stepwise) {
                stepwise.emplace(problem, member);
            }
            if (auto board = stepwise->attempt(round)) {
                return {sat::Answer::yes, std::move(board)};
            }
        }
    }
    return {};
}

} // namespace

Verdict race_methods(const Problem& problem, const Effort& effort, sat::Watch& watch) {
    std::optional<NearMiss> near_miss;
    if (effort.wants_near_miss) {
        near_miss.emplace(problem);
    }
    std::mutex mutex;
    Verdict decided;
    watch.race(problem.is_open ? 1 : effort.threads, [&](int member, int members) {
        const bool steps = !problem.is_open && (member > 0 || members == 1);
        Verdict verdict = run_methods(problem, effort, member, steps,
                                      member == 0 && near_miss ? &*near_miss : nullptr);
        const std::scoped_lock lock(mutex);
        if (decided.answer == sat::Answer::undecided) {
            decided = std::move(verdict);
        }
    });
    if (decided.answer == sat::Answer::undecided && near_miss) {
        decided.board = near_miss->best();
    }
    return decided;
}

} // namespace vivace::detail::parent
