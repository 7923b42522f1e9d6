#include <gmock/gmock.h>

#include <vivace/vivace.hpp>

#include "format/mark.hpp"

namespace vivace::detail {
namespace {

TEST(Mark, IsCheckedAndDroppedByParse) {
    const Pattern glider = parse("bo$2bo$3o!");
    const std::string mark = "#C " + to_comment({fingerprint(glider), fingerprint(glider)});
    EXPECT_THAT(parse(mark + "\n#C mine\nbo$2bo$3o!").comments(), testing::ElementsAre("mine"));
    EXPECT_THAT(
        [&] { parse(mark + "\nbo$2bo$2o!"); },
        testing::ThrowsMessage<Error>(testing::HasSubstr("remove its 'vivace-checkpoint'")));
}

TEST(Mark, IsNeverWrittenStale) {
    Pattern later = parse("3o!");
    later.set_comments({to_comment({{1, 0}, {2, 5}}), "mine"});
    for (const Format format : {Format::rle, Format::mc, Format::cells, Format::pbm}) {
        EXPECT_THAT(parse(to_string(later, format)).comments(), testing::ElementsAre("mine"));
    }
}

} // namespace
} // namespace vivace::detail
