#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "core/system/team.hpp"

namespace vivace::detail {
namespace {

TEST(Team, EveryMemberDoesEveryJobAwakeOrAsleep) {
    Team team(4);
    std::vector<int> jobs_done(team.size());
    for (int job = 0; job < 300; ++job) {
        if (job % 100 == 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        team.run([&](int member) { ++jobs_done[member]; });
    }
    EXPECT_EQ(jobs_done, std::vector<int>(4, 300));
}

TEST(Team, AFailureReachesTheCallerOnce) {
    Team team(3);
    const auto fail_on_a_worker = [](int member) {
        if (member == 2) {
            throw std::runtime_error("failed");
        }
    };
    EXPECT_THROW(team.run(fail_on_a_worker), std::runtime_error);
    EXPECT_NO_THROW(team.run([](int) {}));
}

} // namespace
} // namespace vivace::detail
