/// Chooses the length of HashLife's steps.
///
/// Two steps in a row solve the same smaller squares as one of twice the length, so cutting a run
/// up costs only the few squares at the top. In return the run has something to show, and to save,
/// as it goes. Steps therefore double while they are cheap beside the work done so far, and a step
/// that turns out dear is given up for a shorter one, which inherits its results. Each starts at a
/// multiple of its length, so that a periodic pattern keeps meeting the phases that are known.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include <vivace/integer.hpp>

namespace vivace::detail {

class Pace {
public:
    /// Each new length costs a pass over the squares above it. Where those are most of the tree,
    /// short steps are no cheaper than longer ones, and are left out.
    explicit Pace(bool is_top_heavy = false) : exponent_(is_top_heavy ? 10 : tile_exponent) {}

    Integer next_step(const Integer& remaining) const {
        return std::min(Integer::power_of_two(exponent_), remaining);
    }

    /// The results that `step` may compute before it is given up.
    std::uint64_t allowed_work(const Integer& step) const {
        return step.bit_width() > tile_exponent + 1
                   ? std::max(4 * cheap_work(), unfinished_work_) - unfinished_work_
                   : std::numeric_limits<std::uint64_t>::max();
    }

    void finished(const Integer& step, std::uint64_t work) {
        work += std::exchange(unfinished_work_, 0);
        const bool whole = step.bit_width() > exponent_;
        elapsed_ = whole ? elapsed_ + step : 0;
        if (whole && (work <= cheap_work() || exponent_ < tile_exponent) &&
            !elapsed_.bit(exponent_)) {
            ++exponent_;
        }
        total_work_ += work;
        retreat_ = 1;
    }

    /// The work still counts against the step, or frequent interruptions would let it grow
    /// unchecked.
    void interrupted(std::uint64_t work) { unfinished_work_ += work; }

    /// Each failure in a row falls back twice as far, but for want of memory, as far as 1.
    void gave_up(const Integer& step, std::uint64_t work, bool for_memory) {
        const std::uint64_t failed = std::min(exponent_, (step - 1).bit_width());
        exponent_ = std::max(failed - std::min(failed, retreat_), for_memory ? 0 : tile_exponent);
        total_work_ += work + std::exchange(unfinished_work_, 0);
        retreat_ *= 2;
    }

private:
    /// A tile's full step. Shorter ones cost as much.
    static constexpr std::uint64_t tile_exponent = 4;

    /// From a few milliseconds to a few seconds.
    std::uint64_t cheap_work() const {
        return std::clamp<std::uint64_t>(total_work_ / 8, 1U << 15U, 1U << 25U);
    }

    std::uint64_t exponent_;
    std::uint64_t retreat_ = 1;
    std::uint64_t total_work_ = 0;
    std::uint64_t unfinished_work_ = 0;
    /// Generations since the last step that was no power of two.
    Integer elapsed_;
};

} // namespace vivace::detail
