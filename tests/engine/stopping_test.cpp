#include <chrono>
#include <thread>
#include <utility>

#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "core/system/limits.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/engines.hpp"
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

TEST(StopHook, LeavesTheChooserWholeInMidConversion) {
    bool stops = true;
    const auto make = [&](Cells cells, const detail::Setup& setup) {
        if (std::exchange(stops, false)) {
            throw Stop();
        }
        return make_stepper(Engine::sparse, std::move(cells), setup);
    };
    const auto chooser = make_chooser(PatternAccess::cells(parse("acorn")), {.memory = 1 << 26},
                                      {{Engine::sparse, make, 0.5}}, [] { return 0.0; });
    const Poll go_on = [](const Integer&) { return true; };
    EXPECT_THROW(chooser->advance_to(5206, go_on), Stop);
    chooser->advance_to(5206, go_on);
    EXPECT_EQ(chooser->population(), 633);
}

} // namespace
} // namespace vivace::detail
