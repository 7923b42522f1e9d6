#include "search/parent/near_miss.hpp"

#include <algorithm>

#include "core/work.hpp"

namespace vivace::detail::parent {

NearMiss::NearMiss(const Problem& problem)
    : problem_(problem), boards_(problem.steps() + 1, problem.frame.blank()),
      seen_(problem.steps(), std::vector<std::uint16_t>(problem.frame.size())),
      wrong_(std::ranges::count(problem.target, 1)), best_(boards_[0]), fewest_(wrong_) {}

void NearMiss::flip(CellIndex cell) {
    const Frame& frame = problem_.frame;
    boards_[0][cell] ^= 1U;
    changed_.assign(1, cell);
    for (std::size_t generation = 0; generation < seen_.size() && !changed_.empty(); ++generation) {
        std::vector<std::uint16_t>& seen = seen_[generation];
        for (const CellIndex source : changed_) {
            for (const auto [other, bit] : frame.influences(source)) {
                seen[other] ^= bit;
            }
        }
        const Transition& transition = problem_.clauses.from(generation).transition();
        Board& next = boards_[generation + 1];
        changing_.clear();
        for (const CellIndex source : changed_) {
            for (const auto [other, bit] : frame.influences(source)) {
                if (transition[seen[other]] != (next[other] != 0)) {
                    next[other] ^= 1U;
                    changing_.push_back(other);
                }
            }
        }
        std::swap(changed_, changing_);
    }
    for (const CellIndex last : changed_) {
        wrong_ += boards_.back()[last] == problem_.target[last] ? -1 : 1;
    }
}

void NearMiss::anneal(std::int64_t trials) {
    // Over more steps a flip changes more cells, so it takes more heat to move.
    const float hottest =
        0.35F + (0.2F * static_cast<float>(std::min<std::size_t>(seen_.size(), 6)));
    const float coldest = hottest / 4;
    const CellIndex size = problem_.frame.size();
    const std::int64_t sweeps = (trials / size) + 1;
    for (std::int64_t sweep = 0; sweep < sweeps && fewest_ > 0; ++sweep) {
        check_limits();
        const float coldness =
            1 /
            std::lerp(hottest, coldest, static_cast<float>(sweep + 1) / static_cast<float>(sweeps));
        for (CellIndex cell = 0; cell < size && wrong_ > 0; ++cell) {
            const std::int64_t before = wrong_;
            flip(cell);
            if (!chance_.accepts(static_cast<float>(wrong_ - before) * coldness)) {
                flip(cell);
            }
        }
        if (wrong_ < fewest_) {
            fewest_ = wrong_;
            best_ = boards_[0];
        }
    }
}

} // namespace vivace::detail::parent
