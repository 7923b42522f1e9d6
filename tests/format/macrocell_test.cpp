#include "format/streams.hpp"
#include "pattern/cells.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

Pattern from_macrocell(std::string_view text) {
    const NoteCallback unexpected = [](std::string_view note) { ADD_FAILURE() << note; };
    return detail::load_text(text, "a.mc", {{.on_note = unexpected}}).pattern;
}

std::string as_macrocell(const Pattern& pattern) {
    return to_string(pattern, Format::mc);
}

TEST(Macrocell, TheRootIsCentredOneRowLow) {
    const Pattern glider = pattern_of(from_picture({".o.", "..o", "ooo"}));
    EXPECT_EQ(from_macrocell("[M2]\n.*$..*$***$\n4 0 0 0 1\n"), glider.translated(0, 1));
    EXPECT_EQ(from_macrocell("[M2] (x)\r\n\r\n  .*$..*$***$ \r\t4 1  0 0 0"),
              glider.translated(-8, -7));
    EXPECT_EQ(from_macrocell("[M2]\n.*$..*$***$\n"), glider.translated(-4, -3));
    EXPECT_EQ(from_macrocell("[M2]\n#R B3/S23:T11,9\n.*$..*$***$\n4 0 0 0 1\n").bounds(),
              (Rect{5, 5, 3, 3}));
    EXPECT_EQ(from_macrocell("[M2]\n"), Pattern());
}

TEST(Macrocell, ReadsTheManyStateForm) {
    const Pattern cells = pattern_of(from_picture({"oo.o", "...o"})).translated(-2, -1);
    EXPECT_EQ(from_macrocell("[M2]\n1 1 1 0 0\n1 0 1 0 1\n2 1 2 0 0\n"), cells);
    EXPECT_EQ(parse("[M2]\n#R LifeHistory\n1 1 3 2 4\n1 2 5 0 1\n2 1 2 0 0\n", {.rule = "Life"}),
              cells);
}

TEST(Macrocell, RefusesAFileThatWasCutShort) {
    const char* const text = "[M2]\n*$\n**$\n4 0 0 0 2\n";
    EXPECT_THAT([&] { from_macrocell(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("cut short")));
    EXPECT_EQ(parse(text, {.format = Format::mc}).population(), 2);
}

TEST(Macrocell, NamesTheLineAtFault) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"*$\n4 1 0 0 2", "a.mc:3: node 2 is used before"},
        {"*$\r\n5 1 0 0 0", "a.mc:3: the quarters of this node must have level 4"},
        {"........*$", "a.mc:2: a leaf is 8 x 8"},
        {"$$$$$$$$*", "a.mc:2: a leaf is 8 x 8"},
        {"*o$", "a.mc:2: a leaf is made of"},
        {"*$\n4 1 0 0", "a.mc:3: expected"},
        {"*$\n4 1 0 0 -1", "a.mc:3: expected"},
        {"4000000000 0 0 0 0", "a.mc:2: a node's level"},
        {"1 0 2 0 0", "a.mc:2: a cell has state 2"},
        {"#R /2/3\n1 0 3 0 0", "a.mc:3: a cell has state 3"},
        {"#R NoSuchRule", "a.mc:2: "},
        {"#G -1", "a.mc:2: "},
        {"#R B3/S23:T4,4\n*$\n4 1 0 0 0", "a.mc:4: the live cells span"},
    };
    for (const auto& test : cases) {
        EXPECT_THAT([&] { detail::load_text("[M2]\n" + test.first, "a.mc", {}); },
                    testing::ThrowsMessage<Error>(testing::StartsWith(test.second)));
    }
}

TEST(Macrocell, KeepsEverythingThroughAFile) {
    Random random(4);
    for (int round = 0; round < 40; ++round) {
        const auto width = between(random, 1, 90);
        const Grid grid = round % 2 == 0 ? Grid() : random_grid(random, width, width);
        Pattern pattern =
            pattern_of(random_matrix(random, width, width, 0.1), random_rule(random), grid);
        if (grid.is_unbounded()) {
            pattern =
                pattern | pattern.translated(-Integer::parse("10^40"), between(random, -99, 99));
        }
        pattern.set_generation(Integer::power_of_two(round * 5ULL));
        pattern.set_comments({"Gr\u00fc\u00dfe", "", "  indented"});
        const Pattern copy = from_macrocell(as_macrocell(pattern));
        EXPECT_EQ(copy, pattern);
        EXPECT_EQ(copy.generation(), pattern.generation());
        EXPECT_EQ(copy.comments(), pattern.comments());
    }
}

TEST(Macrocell, AFileLargerThanTheMemoryLimitIsReadInPieces) {
    Random random(11);
    detail::Bitmap bitmap(4224, 4224); // More pictures than the writer remembers.
    std::ranges::generate(bitmap.words(), std::ref(random));
    Pattern pattern;
    detail::PatternAccess::set_cells(pattern, detail::Cells(std::move(bitmap), 3, -7));
    const std::string text = as_macrocell(pattern);
    constexpr std::uint64_t memory = 12 << 20;
    ASSERT_GT(text.size(), memory);
    EXPECT_TRUE(parse(text, {.memory = memory}) == pattern);
}

TEST(Macrocell, ACommentCannotBecomeANode) {
    Pattern pattern;
    pattern.set_comments({"one\n**$"});
    EXPECT_EQ(as_macrocell(pattern), "[M2] (Vivace)\n#R B3/S23\n#C one\n#C **$\n");
}

// Golly 3.3 loads nothing from a file whose root is a leaf.
TEST(Macrocell, EvenOneCellGetsARootAboveItsLeaf) {
    EXPECT_THAT(as_macrocell(pattern_of({{1}})),
                testing::EndsWith("\n$$$$$$$*$\n4 0 0 1 0\n5 0 2 0 0\n"));
}

TEST(EmbeddedMacrocell, KeepsItsLineNumbersAndItsMemory) {
    expect_refusals({{"See:\n```\n[M2]\n*$\n4 1 0 0 2\n```", "text:5: node 2"}});
    std::string leaves = "[M2]\n";
    for (int line = 0; line < 200'000; ++line) {
        leaves += "$\n";
    }
    EXPECT_THROW(parse(leaves, {.memory = 1 << 20}), MemoryError);
}

} // namespace
} // namespace vivace::test
