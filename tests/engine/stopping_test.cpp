#include <utility>

#include <gtest/gtest.h>

#include <vivace/vivace.hpp>

#include "core/system/memory.hpp"
#include "core/system/team.hpp"
#include "core/work.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/engines.hpp"
#include "pattern/cells.hpp"
#include "support/stepping.hpp"

namespace vivace::detail {
namespace {

struct Stop {};

bool never(const Progress& /*progress*/) {
    return false;
}

TEST(Work, StopsTheBuildingOfATreeUnlessShielded) {
    const Pattern board = soup(2048, 2048, {.seed = "stop"});
    const Work work([](const Progress&) -> bool { throw Stop(); });
    EXPECT_THROW(PatternAccess::cells(board).tree(), Stop);
    const Work shield = Work::unstoppable();
    EXPECT_EQ(PatternAccess::cells(board).tree().population(), board.population());
}

TEST(Work, ACallWithNoCallbackStopsWithTheJobAroundIt) {
    Universe universe(soup(512, 512, {.seed = "stop"}), {.engine = Engine::dense});
    Work work(never);
    EXPECT_FALSE(work.attempt([&] {
        EXPECT_FALSE(universe.advance(Integer(1) << 40, never));
        universe.advance(Integer(1) << 40);
    }));
}

TEST(Work, TheCallerListensWhileItWaitsForItsTeam) {
    Team team(2);
    ASSERT_EQ(team.size(), 2);
    Work work(never);
    EXPECT_THROW(work.share(team,
                            [](int member) {
                                if (member == 0) {
                                    return;
                                }
                                for (;;) {
                                    check_limits();
                                }
                            }),
                 Cancelled);
}

TEST(Work, AFailureStopsTheOtherThreadsAndIsWhatIsThrown) {
    Team team(3);
    Work work;
    EXPECT_THROW(work.share(team,
                            [&](int member) {
                                while (member != team.size() - 1) {
                                    check_limits();
                                }
                                throw Stop();
                            }),
                 Stop);
}

TEST(Work, ItsBudgetAddsUpWhatIsHeldAndGetsBackWhatIsFreed) {
    const Work work({.memory = 1000});
    {
        const ChargedVector<char> first(600);
        const Work inner;
        EXPECT_THROW(ChargedVector<char>(600), MemoryError);
    }
    Charge charge;
    charge.cover(900, "this");
    EXPECT_THROW(charge.cover(1001, "this"), MemoryError);
}

TEST(Work, LeavesTheChooserWholeInMidConversion) {
    bool stops = true;
    const auto make = [&](Cells cells, const detail::Setup& setup) {
        if (std::exchange(stops, false)) {
            throw Stop();
        }
        return make_stepper(Engine::sparse, std::move(cells), setup);
    };
    const auto chooser = make_chooser(PatternAccess::cells(parse("acorn")), {.memory = 1 << 26},
                                      {{Engine::sparse, make, 0.5}}, [] { return 0.0; });
    EXPECT_THROW(test::advance_to(*chooser, 5206), Stop);
    test::advance_to(*chooser, 5206);
    EXPECT_EQ(chooser->population(), 633);
}

} // namespace
} // namespace vivace::detail
