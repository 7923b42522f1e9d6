#include "core/rule/names.hpp"

#include <gmock/gmock.h>

#include <vivace/error.hpp>
#include <vivace/rule.hpp>

#include "core/text/scan.hpp"

namespace vivace::test {
namespace {

TEST(ForumNames, EachGivesItsRule) {
    int count = 0;
    for (std::string_view rest = detail::scan::trim(detail::forum_rule_list); !rest.empty();
         ++count) {
        const std::string_view line = detail::scan::take_line(rest);
        const Rule rule(line.substr(0, line.find('=')));
        if (rule.family() != Rule::Family::table) { // An installed Golly has files for a few.
            EXPECT_EQ(rule.to_string(), line.substr(line.find('=') + 1)) << line;
        }
    }
    EXPECT_GT(count, 500);
}

TEST(ForumNames, ForgiveSpellingUnlessTwoRulesShareIt) {
    EXPECT_EQ(Rule("leap-life"), Rule("B2n3/S23-q"));
    EXPECT_EQ(Rule("LeapLifeHistory"), Rule("B2n3/S23-qHistory"));
    EXPECT_EQ(Rule("History"), Rule("LifeHistory"));
    EXPECT_EQ(Rule("Conway--"), Rule("B3/S2-ei3"));
    EXPECT_NE(Rule("BoatLife"), Rule("boatLife"));
    EXPECT_THAT([] { Rule("boatlife"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("BoatLife or boatLife")));
    EXPECT_THAT([] { Rule("LeapLfie"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("did you mean LeapLife?")));
}

} // namespace
} // namespace vivace::test
