#include "engine/hash/pace.hpp"

#include <gtest/gtest.h>

namespace vivace::detail {
namespace {

TEST(Pace, InterruptionsDoNotRenewWhatAStepMayCost) {
    Pace pace;
    const Integer step = Integer::power_of_two(20);
    const std::uint64_t allowed = pace.allowed_work(step);
    pace.interrupted(allowed / 2);
    EXPECT_EQ(pace.allowed_work(step), allowed / 2);
    pace.interrupted(allowed);
    EXPECT_EQ(pace.allowed_work(step), 0);
    pace.gave_up(step, 0, false);
    EXPECT_GE(pace.allowed_work(step / 2), allowed);
}

} // namespace
} // namespace vivace::detail
