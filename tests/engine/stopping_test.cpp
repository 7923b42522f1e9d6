#include <chrono>
#include <thread>

#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "core/system/limits.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

struct Stop {};

/// Checks are a few milliseconds apart, and this makes the next one due.
void wait_for_next_check() {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
}

TEST(StopHook, StopsTheBuildingOfATreeUnlessShielded) {
    const Pattern board = soup(2048, 2048, {.seed = "stop"});
    const StopHook hook([] { throw Stop(); });
    wait_for_next_check();
    EXPECT_THROW(PatternAccess::cells(board).tree(), Stop);
    const StopHook shield;
    wait_for_next_check();
    EXPECT_EQ(PatternAccess::cells(board).tree().population(), board.population());
}

TEST(StopHook, LeavesAUniverseWholeInMidConversion) {
    Pattern pattern = soup(2048, 2048, {.seed = "stop"});
    pattern.set_grid({});
    Universe expected(pattern, {.engine = Engine::sparse});
    expected.advance(20);

    Universe universe(pattern);
    {
        const StopHook hook([] { throw Stop(); });
        wait_for_next_check();
        EXPECT_THROW(universe.advance(20), Stop);
    }
    universe.advance(20 - universe.generation());
    EXPECT_EQ(universe.snapshot().digest(), expected.snapshot().digest());
}

} // namespace
} // namespace vivace::detail
