#include "core/text/advice.hpp"

#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

namespace vivace::detail {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Advice, IsSpelledOrLeftOut) {
    const std::string full = "too big; raise the `memory` option, or crop it, or use `set_grid`";
    EXPECT_EQ(worded(full, {{"memory", "--memory"}, {"size", "--size"}}),
              "too big; raise --memory, or crop it, or use --size");
    EXPECT_EQ(worded(full, {{"size", "Size"}}), "too big; crop it, or use Size");
    EXPECT_EQ(worded(full, {}), "too big; crop it");
    EXPECT_EQ(worded("odd; if so remove it; if not, set the `format` option", {}),
              "odd; if so remove it");
}

TEST(Advice, NeverTakesTheCauseWithIt) {
    EXPECT_EQ(worded("the `seed` option: blank, or long", {}), "seed: blank, or long");
    for (const std::string text : {"", "; ", "a; ; b", "a; b, or ", "the `x", "a; the `` opt"}) {
        EXPECT_EQ(worded(text, {}), text);
    }
}

TEST(Advice, NamesWhatCppHasAndWorks) {
    const std::string crowded = "x = 3, y = 3, rule = B3/S23:P2,2\n3o$3o$3o!";
    EXPECT_THAT([&] { parse(crowded); }, ThrowsMessage<Error>(testing::Not(HasSubstr("option"))));
    EXPECT_THAT([] { parse("x = 1, y = 1, rule = Zqzqzqzq\no!"); },
                ThrowsMessage<Error>(HasSubstr("the `rule_folders` option")));
    EXPECT_THAT([] { Rule("Zqzqzqzq"); }, ThrowsMessage<Error>(HasSubstr("the `folders` option")));

    EXPECT_THAT([] { parse("[[0,2],[1,1]]"); }, ThrowsMessage<Error>(HasSubstr("`rule` option")));
    EXPECT_EQ(parse("[[0,2],[1,1]]", {.rule = Rule("/2/3")}).population(), 3);

    Pattern filling = parse("glider", {.rule = Rule("R1,C3,M0,S1..2,B0..1,NM")});
    EXPECT_THAT([&] { Universe{filling}; }, ThrowsMessage<Error>(EndsWith("with `set_grid`")));
    filling.set_grid(Grid(9, 9));
    EXPECT_TRUE(Universe(filling).advance());

    Pattern twisted = parse("x = 3, y = 3, rule = B3/S23:K9*,9\nbo$2bo$3o!");
    const auto count = [&] { return count_matches(twisted, parse("glider")); };
    EXPECT_THAT(count, ThrowsMessage<Error>(HasSubstr("call `set_grid({})`")));
    twisted.set_grid({});
    EXPECT_EQ(count(), 1);
}

} // namespace
} // namespace vivace::detail
