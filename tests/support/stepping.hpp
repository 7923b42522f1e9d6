#pragma once

#include "engine/stepper.hpp"

namespace vivace::test {

/// Stops early if `goes_on`, which is asked at each report, returns false.
inline void advance_to(detail::Stepper& stepper, const Integer& target,
                       const ProgressCallback& goes_on = {}) {
    detail::Work work(goes_on, {.asking = detail::Asking::at_each_report});
    work.attempt([&] { stepper.advance_to(target, work); });
}

} // namespace vivace::test
