/// Round trips through every format, and the limits of each.

#include <array>

#include "format/streams.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Pattern random_board(Random& random, bool allow_b0) {
    const Grid grid = random_grid(random, between(random, 1, 140), between(random, 1, 9));
    constexpr std::array densities = {0.0, 0.01, 0.5, 0.99, 1.0};
    const double density = densities.at(between(random, 0, 4));
    Pattern board = pattern_of(random_matrix(random, grid.width(), grid.height(), density),
                               random_rule(random, allow_b0), grid);
    board.set_generation(Integer(between(random, 0, 3)) << between(random, 0, 90));
    board.set_comments({"Name: soup", "", "  [code] x = 1, y = 1 `o!`\t\u00e9"});
    return board;
}

/// Patches far enough apart to be held as a tree, anywhere on the plane.
Pattern random_scatter(Random& random) {
    Pattern pattern;
    for (std::int64_t patches = between(random, 0, 3); patches > 0; --patches) {
        const std::int64_t reach = std::int64_t{1} << between(random, 0, 28);
        pattern = pattern |
                  pattern_of(random_matrix(random, between(random, 1, 130), 3, 0.9))
                      .translated(between(random, -reach, reach), between(random, -1, 1) * reach);
    }
    return pattern.translated(Integer(between(random, -1, 1)) << between(random, 0, 90), 5);
}

TEST(RoundTrip, KeepsEverythingOfABoard) {
    Random random(1);
    for (int trial = 0; trial < 150; ++trial) {
        const Pattern board = random_board(random, true);
        for (const Format format : {Format::rle, Format::mc, Format::pbm}) {
            const Pattern again = parse(to_string(board, format));
            ASSERT_EQ(again, board) << detail::format_name(format);
            ASSERT_EQ(again.generation(), board.generation());
            ASSERT_EQ(again.comments(), board.comments());
        }
    }
}

TEST(RoundTrip, KeepsTheCellsOfABoard) {
    Random random(2);
    for (int trial = 0; trial < 150; ++trial) {
        const Pattern board = random_board(random, false);
        for (const Format format : {Format::json, Format::csv, Format::npy}) {
            ASSERT_EQ(parse(to_string(board, format)), Pattern(board.to_matrix()));
        }
        for (const Format format : {Format::cells, Format::life106}) {
            ASSERT_EQ(parse(to_string(board, format)), board);
        }
        ASSERT_EQ(parse(to_string(board, Format::cells)).comments(), board.comments());
    }
}

TEST(RoundTrip, KeepsPlacesOnThePlane) {
    Random random(3);
    for (int trial = 0; trial < 150; ++trial) {
        const Pattern pattern = random_scatter(random);
        for (const Format format : {Format::rle, Format::mc, Format::life106}) {
            ASSERT_EQ(parse(to_string(pattern, format)), pattern) << detail::format_name(format);
        }
    }
}

TEST(Writing, GivesTheUsualText) {
    const Pattern board(glider_matrix());
    EXPECT_EQ(to_string(board, Format::json), "[[0,1,0],[0,0,1],[1,1,1]]\n");
    EXPECT_EQ(to_string(board, Format::csv), "0,1,0\n0,0,1\n1,1,1\n");
    EXPECT_EQ(to_string(board, Format::cells), "!Rule: B3/S23:P3,3\n.O.\n..O\nOOO\n");
    EXPECT_EQ(to_string(pattern_of(glider_matrix()), Format::cells), ".O.\n..O\nOOO\n");
    EXPECT_EQ(to_string(pattern_of(glider_matrix()), Format::life106),
              "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n");
    EXPECT_EQ(to_string(board), "#CXRLE Pos=-1,-1\nx = 3, y = 3, rule = B3/S23:P3,3\nbo$2bo$3o!\n");
    EXPECT_EQ(to_string(Pattern()), "x = 0, y = 0, rule = B3/S23\n!\n");
}

TEST(Writing, BreaksRleBetweenItemsWithin70Columns) {
    Random random(4);
    std::istringstream text(to_string(pattern_of(random_matrix(random, 3000, 9, 0.02))));
    for (std::string line; std::getline(text, line);) {
        EXPECT_LE(line.size(), 70U);
        EXPECT_TRUE(line[0] == '#' || line[0] == 'x' || std::isdigit(line.back()) == 0) << line;
    }
}

TEST(Writing, KeepsCommentsFromBecomingCells) {
    Pattern board(glider_matrix());
    board.set_comments({"one\nOOO\r9o!\x1b[2J"});
    for (const Format format : {Format::rle, Format::cells, Format::pbm}) {
        const Pattern again = parse(to_string(board, format));
        EXPECT_EQ(again.population(), 5);
        EXPECT_THAT(again.comments(), ElementsAre("one", "OOO\\x0d9o!\\x1b[2J"));
    }
}

TEST(Writing, NotesWhatIsLost) {
    const ScratchFolder folder;
    const auto note = [&](const Pattern& pattern, std::string_view name) {
        std::string said;
        write(pattern, folder / name, {.on_note = [&](std::string_view text) { said = text; }});
        return said;
    };
    const Pattern torus = pattern_of(glider_matrix(), "HighLife", Grid(3, 3, Edges::wrap));
    EXPECT_EQ(note(torus, "a.CSV"),
              "csv cannot hold the rule B36/S23 or the grid :T3,3; rle and mc can");
    EXPECT_EQ(note(torus, "a.lif.gz") + note(torus, "a.cells"), "");
    EXPECT_THAT(note(parse("glider"), "a.pbm"), HasSubstr("unbounded"));
    EXPECT_EQ(note(torus, "a.pbm") + note(torus, "a.txt") + note(parse("glider"), "a.cells") +
                  note(Pattern(glider_matrix()), "a.json"),
              "");
}

TEST(Writing, RefusesWhatAFormatCannotHold) {
    std::string full_square = "[M2]\n1 1 1 1 1\n";
    for (int level = 2; level <= 20; ++level) {
        const std::string quarter = " " + std::to_string(level - 1);
        full_square.append(std::to_string(level) + quarter).append(quarter).append(quarter);
        full_square.append(quarter) += '\n';
    }
    for (const Format format :
         {Format::rle, Format::cells, Format::life106, Format::json, Format::csv, Format::pbm}) {
        EXPECT_THAT(error_from([&] { to_string(parse(full_square), format); }),
                    HasSubstr("macrocell"));
    }
    EXPECT_THAT(error_from([] { to_string(parse("o1000000000bo!")); }), HasSubstr("macrocell"));
    EXPECT_THAT(error_from([] { to_string(pattern_of({{1}}, "B0/S"), Format::json); }),
                HasSubstr("B0"));
    EXPECT_THAT(error_from([] { to_string({}, Format::mcell); }), HasSubstr("not written"));
}

TEST(Writing, KeepsLinesAsShortAsGollyNeeds) {
    Pattern pattern = parse("glider");
    std::string comment = "x";
    while (comment.size() < 50'000) {
        comment += "\u00e9";
    }
    pattern.set_comments({comment});
    for (const Format format : {Format::rle, Format::cells, Format::mc}) {
        std::string joined;
        for (const Pattern again = parse(to_string(pattern, format));
             const std::string& line : again.comments()) {
            EXPECT_LT(line.size(), 19'990U);
            joined += line;
        }
        EXPECT_EQ(joined, comment);
    }
}

TEST(Writing, NotesAPositionThatGollyWouldWrap) {
    const ScratchFolder folder;
    std::string said;
    for (const std::int64_t x : {INT32_MAX - 2L, INT32_MAX - 1L}) {
        EXPECT_EQ(said, "");
        write(parse("glider").translated(x, 0), folder / "a.rle",
              {.on_note = [&](std::string_view note) { said = note; }});
    }
    EXPECT_THAT(said, HasSubstr("32 bits"));
}

TEST(RoundTrip, KeepsNumbersLongerThanAnyoneMayType) {
    const Integer huge = (Integer::parse("1e99999") * 1000) + 7;
    Pattern pattern = parse("[[1]]");
    pattern.set_generation(huge);
    EXPECT_TRUE(parse(to_string(pattern, Format::pbm)).generation() == huge);
    const std::string digits = "1" + std::string(100'001, '0') + "7";
    EXPECT_TRUE(parse("[M2]\n#G " + digits).generation() == huge);
    EXPECT_TRUE(parse("#CXRLE Pos=-" + digits + ",0\no!").bounds()->x == -huge);
    pattern.set_generation(Integer::power_of_two(700'000));
    EXPECT_THAT(error_from([&] { to_string(pattern); }), HasSubstr("200,000 digits"));
}

} // namespace
} // namespace vivace::test
