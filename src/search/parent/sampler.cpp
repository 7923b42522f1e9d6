#include "search/parent/sampler.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/work.hpp"

namespace vivace::detail::parent {
namespace {

using CellList = std::vector<CellIndex>;

// Prices, in units of the walk's temperature.
constexpr float price_of_rarity = 0.15F;
constexpr float least_price_of_error = 3.2F;
constexpr float rise_per_sweep = 0.008F;
constexpr float decay_per_sweep = 0.0003F;

constexpr int sweeps_per_walk = 4000;
constexpr int smallest_window = 3;
constexpr int largest_window = 7;
constexpr std::int64_t conflicts_per_window = 3000;
constexpr int smallest_walk = 8;

class Sampler {
public:
    Sampler(const StepBack& step, Metropolis& chance)
        : step_(step), frame_(step.frame), chance_(chance), board_(frame_.blank()),
          seen_(frame_.size()), prices_(frame_.size(), least_price_of_error) {
        for (unsigned index = 0; index < neighbourhood_count; ++index) {
            const bool lives = step.clauses.transition()[index];
            errors_[0][index] = lives ? 1 : 0;
            errors_[1][index] = lives ? 0 : 1;
        }
    }

    std::optional<Board> run(int patience) {
        CellList all(frame_.size());
        std::iota(all.begin(), all.end(), 0);
        walk(within_room(all));
        mend_each(wrong_among(all), all.size());
        for (int failures = 0; failures < patience;) {
            check_limits();
            const CellList wrong = wrong_among(all);
            if (wrong.empty()) {
                return board_;
            }
            const CellList free =
                window(wrong[chance_.below(wrong.size())], smallest_walk + (failures % 8));
            const CellList affected = affected_by(free);
            const std::size_t wrong_before = wrong_among(affected).size();
            const Board before = board_;
            walk(free);
            mend_each(wrong_among(affected), wrong_before);
            const std::size_t wrong_after = wrong_among(affected).size();
            if (wrong_after > wrong_before) {
                restore(before, free);
            }
            failures = wrong_after < wrong_before ? 0 : failures + 1;
        }
        return std::nullopt;
    }

private:
    float error_at(CellIndex cell) const { return errors_[step_.target[cell]][seen_[cell]]; }

    CellList wrong_among(CellList cells) const {
        std::erase_if(cells, [&](CellIndex cell) { return error_at(cell) == 0; });
        return cells;
    }

    CellList within_room(CellList cells) const {
        std::erase_if(cells,
                      [&](CellIndex cell) { return !step_.room.contains(frame_.place(cell)); });
        return cells;
    }

    /// Those that have one of `cells` at a place in their neighbourhood that `bits` names.
    CellList affected_by(const CellList& cells, unsigned bits = neighbourhood_count - 1) const {
        CellList affected;
        for (const CellIndex cell : cells) {
            for (const auto [other, bit] : frame_.influences(cell)) {
                if ((bit & bits) != 0) {
                    affected.push_back(other);
                }
            }
        }
        std::ranges::sort(affected);
        affected.erase(std::ranges::unique(affected).begin(), affected.end());
        return affected;
    }

    /// An octagon.
    CellList window(CellIndex centre, int radius) const {
        constexpr unsigned cross = 0b010'111'010;
        CellList cells = {centre};
        for (int ring = 0; ring < radius; ++ring) {
            cells = ring % 2 == 0 ? affected_by(cells) : affected_by(cells, cross);
        }
        return within_room(std::move(cells));
    }

    void flip(CellIndex cell) {
        board_[cell] ^= 1U;
        for (const auto [other, bit] : frame_.influences(cell)) {
            seen_[other] ^= bit;
        }
    }

    void restore(const Board& earlier, const CellList& cells) {
        for (const CellIndex cell : cells) {
            if (board_[cell] != earlier[cell]) {
                flip(cell);
            }
        }
    }

    float cost_of_flipping(CellIndex cell) const {
        float errors = 0;
        float rarity = 0;
        for (const auto [other, bit] : frame_.influences(cell)) {
            const unsigned now = seen_[other];
            const auto& error = errors_[step_.target[other]];
            errors += prices_[other] * (error[now ^ bit] - error[now]);
            rarity += step_.rarity[now ^ bit] - step_.rarity[now];
        }
        return errors + rarity;
    }

    /// Ends on the board with the fewest errors that it met in its second half.
    void walk(const CellList& free) {
        const CellList affected = affected_by(free);
        Board best = board_;
        auto fewest = static_cast<float>(affected.size());
        for (int sweep = 0; sweep < sweeps_per_walk && fewest > 0; ++sweep) {
            check_limits();
            for (const CellIndex cell : free) {
                if (chance_.accepts(cost_of_flipping(cell))) {
                    flip(cell);
                }
            }
            float wrong = 0;
            for (const CellIndex cell : affected) {
                wrong += error_at(cell);
                prices_[cell] += (error_at(cell) * rise_per_sweep) -
                                 ((prices_[cell] - least_price_of_error) * decay_per_sweep);
            }
            if (wrong == 0 || (wrong < fewest && 2 * sweep >= sweeps_per_walk)) {
                fewest = wrong;
                best = board_;
            }
        }
        restore(best, free);
    }

    /// Stops once more than `tolerated` have resisted.
    void mend_each(const CellList& wrong, std::size_t tolerated) {
        std::size_t resisted = 0;
        for (auto cell = wrong.begin(); cell != wrong.end() && resisted <= tolerated; ++cell) {
            for (int radius = smallest_window; radius <= largest_window && error_at(*cell) != 0;
                 ++radius) {
                check_limits();
                mend(*cell, window(*cell, radius));
            }
            resisted += error_at(*cell) != 0 ? 1 : 0;
        }
    }

    /// Looks for values of `free` that put `wrong` right, and nothing else wrong.
    void mend(CellIndex wrong, const CellList& free) {
        sat::Solver solver;
        std::vector<sat::Literal> cells(board_.size());
        std::ranges::transform(board_, cells.begin(), literal_of);
        for (const CellIndex cell : free) {
            cells[cell] = solver.fresh();
        }
        for (const CellIndex cell : affected_by(free)) {
            if (cell == wrong || error_at(cell) == 0) {
                frame_.require(solver, step_.clauses, cells, cell,
                               literal_of(step_.target[cell] != 0));
            }
        }
        for (const CellIndex cell : free) {
            solver.prefer(board_[cell] != 0 ? cells[cell] : -cells[cell]);
        }
        if (solver.solve(conflicts_per_window) == sat::Answer::yes) {
            for (const CellIndex cell : free) {
                if (solver.value(cells[cell]) != (board_[cell] != 0)) {
                    flip(cell);
                }
            }
        }
    }

    const StepBack& step_;
    const Frame& frame_;
    Metropolis& chance_;
    /// By the target's cell and the neighbourhood: 1 if that gives the wrong one.
    std::array<std::array<float, neighbourhood_count>, 2> errors_{};
    Board board_;
    /// Each cell's neighbourhood on `board_`.
    std::vector<std::uint16_t> seen_;
    std::vector<float> prices_;
};

} // namespace

Rarity learn_rarity(const sat::StepClauses& clauses, std::size_t generation) {
    constexpr std::size_t age = 4;
    const Frame frame(Grid(200, 200, Edges::wrap));
    Metropolis chance(0);
    std::vector<std::uint16_t> seen;
    for (std::size_t step = 0; step <= age; ++step) {
        const std::vector<std::uint16_t> before =
            std::exchange(seen, std::vector<std::uint16_t>(frame.size()));
        for (CellIndex cell = 0; cell < frame.size(); ++cell) {
            if (step == 0 ? chance.below(2) != 0
                          : clauses.from(generation + step - 1).transition()[before[cell]]) {
                for (const auto [other, bit] : frame.influences(cell)) {
                    seen[other] |= bit;
                }
            }
        }
    }
    Rarity counts;
    counts.fill(1);
    for (const std::uint16_t neighbourhood : seen) {
        ++counts[neighbourhood];
    }
    Rarity rarity;
    std::ranges::transform(counts, rarity.begin(),
                           [](float count) { return -price_of_rarity * std::log(count); });
    return rarity;
}

std::optional<Board> sample_parent(const StepBack& step, int patience, Metropolis& chance) {
    return Sampler(step, chance).run(patience);
}

} // namespace vivace::detail::parent
