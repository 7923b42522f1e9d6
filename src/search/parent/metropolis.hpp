#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace vivace::detail::parent {

/// The chance in a random walk over boards. Its numbers are the same on every system.
class Metropolis {
public:
    explicit Metropolis(std::uint64_t seed) : state_(seed) {
        for (std::size_t i = 0; i < thresholds_.size(); ++i) {
            thresholds_[i] = -std::log((static_cast<float>(i) + 0.5F) / thresholds_.size());
        }
    }

    /// From 0 to below `count`.
    std::uint32_t below(std::uint64_t count) {
        state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
        return static_cast<std::uint32_t>(((state_ >> 32U) * count) >> 32U);
    }

    /// True with probability e^-`cost`.
    bool accepts(float cost) { return cost < thresholds_[below(thresholds_.size())]; }

private:
    std::uint64_t state_;
    std::array<float, 4096> thresholds_{};
};

} // namespace vivace::detail::parent
