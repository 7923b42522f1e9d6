/// Picks the stride for each call that advances.
///
/// The full stride is cheapest, but a run that it does not divide ends on a shorter one, and every
/// change of stride wakes all tiles for two passes. So a series of short runs does better with a
/// stride that divides them. The stride in use is kept until it has lost what a change would cost.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/sparse/tile.hpp"

namespace vivace::detail::sparse {

class StridePicker {
public:
    /// `awake` is the work of a usual pass, and `tiles` that of one in which none sleeps.
    int pick(std::int64_t run, std::size_t awake, std::size_t tiles) {
        if (run == stride_) {
            loss_ = 0;
            return stride_;
        }
        const double change = 2 * static_cast<double>(tiles);
        const auto cost = [&](int stride) {
            // Moving a tile in and out costs about as much as three generations.
            const double pass = static_cast<double>(awake) * (3 + stride) / (3 + full_stride);
            return (pass * static_cast<double>(run) / stride) +
                   (run % stride != 0 ? 2 * change : 0);
        };
        int best = full_stride;
        for (int stride = full_stride - 1; stride > 0; --stride) {
            best = cost(stride) < cost(best) ? stride : best;
        }
        loss_ = stride_ == 0 || stride_ == best ? 0 : loss_ + cost(stride_) - cost(best);
        if (stride_ == 0 || loss_ > change) {
            stride_ = best;
            loss_ = 0;
        }
        return stride_;
    }

private:
    int stride_ = 0;
    double loss_ = 0;
};

} // namespace vivace::detail::sparse
