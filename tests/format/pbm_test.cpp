#include "format/pbm/pbm.hpp"

#include "reading.hpp"

namespace vivace::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

TEST(Pbm, IsReadRawAndPlain) {
    expect_all_read_as(sample_board(), {
                                           "P4\n4 3\n\x40\x30\x80",
                                           "P4 #a\n4\t3#b\n\x4f\x3f\x8f\n",
                                           "P1\r\n# x = 1, y = 1\r\n4 3\r\n0100 0011\r\n1 0 0 0",
                                           "\xEF\xBB\xBFP1 4 3 010000111000",
                                       });
    // The raster may start with what looks like a space or a comment.
    EXPECT_EQ(parse("P4\n8 2\n\n#").to_matrix(), from_picture({"....O.O.", "..O...OO"}));
}

TEST(Pbm, KeepsItsFactsInComments) {
    const std::string text = "P4\n# vivace rule B36/S23:K4*,3\n# vivace generation 7\n# mine\n"
                             "# vivace comment vivace rule B2/S\n4 3\n\x40\x30\x80";
    const Pattern board = parse(text);
    EXPECT_EQ(board, pattern_of(sample_board().to_matrix(), "HighLife", Grid::parse("K4*,3")));
    EXPECT_EQ(board.generation(), 7);
    EXPECT_THAT(board.comments(), ElementsAre("mine", "vivace rule B2/S"));
    EXPECT_EQ(to_string(board, Format::pbm), text);

    const std::size_t raster = text.size() - 3;
    EXPECT_EQ(detail::parse_pbm_header(text, "name")->raster_offset, raster);
    for (std::size_t length = 0; length < raster; ++length) {
        EXPECT_FALSE(detail::parse_pbm_header(text.substr(0, length), "name")) << length;
    }
}

TEST(Pbm, RefusesDamage) {
    expect_refusals({
        {"P4\n4 3\n\x40\x30", "ends in row 3 of 3"},
        {"P4\n1000000000 1000000000\n\x40", "ends in row 1 of"},
        {"P4\n4 2\n\x40\x30\x80", "more data than 4x2"},
        {"P4\r\n4 2\r\n\x40\x20", "CR LF"},
        {"P4\n4 ", "cut off"},
        {"P4\n-4 3\n", "text:2: unexpected '-'"},
        {"P4\n99999999999999999999 3\n", "too large"},
        {"P1\n2 1\n0 2", "row 1, column 2 is '2'"},
        {"P4\n# vivace rule B3/S23:T9,9\n8 1\n\0"sv, "not the image's size"},
    });
    EXPECT_THROW(parse("P1\n100000 100000\n", {.memory = 1 << 20}), MemoryError);
}

} // namespace
} // namespace vivace::test
