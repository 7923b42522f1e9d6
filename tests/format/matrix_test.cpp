#include "reading.hpp"

namespace vivace::test {
namespace {

using testing::HasSubstr;

TEST(Brackets, AreReadFromAnyLanguage) {
    expect_all_read_as(
        sample_board(),
        {
            "[[0,1,0,0],[0,0,1,1],[1,0,0,0]]",
            "// board\n[\n [0,1,0,0], # top (first\n [0,0,1,1],\n [1,0,0,0,],\n];",
            "x = [[False,True,0,0],[false,0,true,TRUE],['1',\"0\",0,0]]",
            "[[0 1 0 0]\n [0 0 1 1]\n [1 0 0 0]]",
            ">>> a\narray([[0., 1., 0., 0.],\n  [0., 0., 1., 1.],\n  [1., 0., -0., 0.]], dtype=f4)",
            "[[np.int64(0), np.True_, 0, 0], [0, 0, 1, 1], [np.float32(1.0), 0, 0, 0]]",
            "int b[3][4] = {{0,1,0,0},{0,0,1,1},{1,0,0,0}};",
            "((0,1,0,0),(0,0,1,1),(1,0,0,0))",
            "{\"board\": [[0,1,0,0],[0,0,1,1],[1,0,0,0]]}",
            "[0, 1, 0, 0]\n[0, 0, 1, 1]\n[1, 0, 0, 0]\n",
            ">>> a = np.array([[0,1,0,0],\n...     [0,0,1,1],\n... [1,0,0,0]])",
            "A = [0 1 0 0; 0 0 1 1; 1 0 0 0];",
            "```json\n[[0,1,0,0],[0,0,1,1],[1,0,0,0]]\n```",
        });
    EXPECT_THAT(notes_on("[0,1]\n[1,1]\n\n[1,1]\n"), HasSubstr("text:3: skipped an empty line"));
}

TEST(Brackets, HoldEmptyBoards) {
    EXPECT_EQ(parse("[]").grid(), Grid(0, 0));
    EXPECT_EQ(parse("[[],[]]").grid(), Grid(0, 2));
    EXPECT_EQ(to_string(parse("[[],[]]"), Format::json), "[[],[]]\n");
    EXPECT_THAT(error_from([] { to_string(parse("[]")); }), HasSubstr("use json or pbm"));
}

TEST(Brackets, RefuseSlips) {
    expect_refusals({
        {"[[0,1],\n[1]]", "text:2: row 2 has 1 cell, but row 1 has 2"},
        {"[[0,1],[1,2]]", "row 2, column 2 is '2'"},
        {"[[null,1],[1,0]]", "row 1, column 1 is 'null'"},
        {"[[0,,1]]", "column 2 is empty"},
        {"[[0.99999999999999999999]]", "must be 0 or 1"},
        {"[[-1]]", "must be 0 or 1"},
        {"[[01],[00]]", "must be 0 or 1"},
        {"[[0 1 ... 1 0]]", "shortened"},
        {"[[0 1]\n ...\n [1 0]]", "text:2: the array was shortened"},
        {"[[0,1],[1,0]", "cut off"},
        {"[[0,1],[1,0]],[1,1]]", "brackets pair up"},
        {"[[0,1],1,0]]", "where a row in brackets should start"},
        {"[0,1],[1,0]]", "brackets pair up"},
        {"[[[0,1]]]", "two dimensions"},
        {"[0,1,0]", "flat list"},
        {"[[0,1,0]] * 3", "write it out in full"},
        {"[[0,1]] + [[1,1]]", "write it out in full"},
        {"[[0 1] ... [1 0]]", "shortened"},
    });
    EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("two dimensions"));
}

TEST(Tables, AreReadFromAnySpreadsheet) {
    expect_all_read_as(
        sample_board(),
        {
            "0,1,0,0\n0,0,1,1\n1,0,0,0",
            "0100\n0011\n1000\n",
            "  0 1  0 0\n  0 0  1 1\n  1 0  0 0\n",
            "0,\t1,\t0,\t0,\n0, 0, 1, 1,\n\"1\",\"0\",\"0\",\"0\",\"\"\n,,,,\n",
            "sep=;\n0,0;1,0;0,0;0,0\n0;0;1,00;1\n1;0;0;0",
            "FALSE\tTRUE\tFALSE\tFALSE\n0\t0\t1\t1\n\uff11\t0\t0\t0",
            "# a b c d\n0e0 1.000e+00 0 0\n0 0 10e-1 0.1E1\n1 0 0 0",
            "My board,,,\nGeneration,1,,\n\nA,B,C,D\n0,1,0,0\n,,,\n0,0,1,1\n1,0,0,0\nEnd",
            "3 4\n0 1 0 0\n0 0 1 1\n1 0 0 0\n",
            "4 3\n0100\n0011\n1000\n",
            "   0  1  2  3\n0  0  1  0  0\n1  0  0  1  1\n2  1  0  0  0\n",
            "Board 1\n0100\n0011\n1000\n",
            ",,,,\n,0,1,0,0\n,0,0,1,1\n,1,0,0,0",
            "0,1,2,3\n0,1,0,0\n0,0,1,1\n1,0,0,0",
            ",0,1,2,3\n0,0,1,0,0\n1,0,0,1,1\n2,1,0,0,0",
            "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,0,0\n\"2\",0,0,1,1\n\"3\",1,0,0,0",
            "|a|b|c|d|\n|-|-|-|-|\n|0|1|0|0|\n|0|0|1|1|\n|1|0|0|0|",
        });
    EXPECT_EQ(parse("1\n0\n").to_matrix(), (Matrix{{1}, {0}}));
    EXPECT_EQ(parse("10 01\n", {.format = Format::life106}).population(), 1);
}

TEST(Tables, NoteWhatTheySkip) {
    EXPECT_EQ(notes_on("0,1\n1,1\n\n"), "");
    EXPECT_EQ(notes_on("a,b\n0,1\n"), "text:1: skipped 'a,b', which is no row of cells\n");
    EXPECT_THAT(notes_on("0,1\n\n1,1\n"), HasSubstr("text:2: skipped an empty row"));
    EXPECT_THAT(notes_on("0 1\n1 1\n"), HasSubstr("option to positions"));
}

TEST(Tables, NeverSkipAMistypedRow) {
    for (const std::string row :
         {"O,1,0", "O,O,O", "l,O,l", "x,x,x", "abc,1,0", "0,1,2", "2,2,2", "0;1;0", "0 1 0",
          "0.1.0", "0,x", "NaN,NaN,NaN", "#N/A,0,1", "ture,flase,ture", ",1,0", "0,,0", "010"}) {
        EXPECT_THAT(refusal_of(row + "\n0,0,1\n1,1,1\n"), HasSubstr("text:")) << row;
        EXPECT_THAT(refusal_of("0,0,1\n1,1,1\n" + row), HasSubstr("text:3:")) << row;
    }
    expect_refusals({
        {"0l0\n001\n111", "text:1: row 1, column 2 is 'l'"},
        {"x10\n001\n111", "text:1:"},
        {"0,1\nand\n1,0", "text:2: 'and' stands between rows"},
        {"0,1\n1,0,1\n", "text:2: row has 3 cells, but row 1 has 2"},
        {"4 3\n0 1 0\n1 1 1\n", "text:1: '4 3' looks like the board's size, but 2 rows"},
        {"0,1,2\n0,1,0\n", "may be a header"},
        {",b,c\n1,1,0\n1,0,1", "the first column has no name"},
    });
}

TEST(Tables, NeverCloseUpEmptyCells) {
    expect_refusals({
        {",,,,\n,,1,,\n,,1,,\n,,1,,\n,,,,\n", "text:1: the table has empty cells and no 0"},
        {"1\t\t\n\t1\t\n\t\t1\n", "row 2, column 1 is empty"},
        {"\t1\t\n\t\t1\n1\t1\t1\n", "is empty"},
    });
    EXPECT_EQ(parse("   0  1  2\n0  1  1  0\n1  0  0  1\n").to_matrix(),
              (Matrix{{1, 1, 0}, {0, 0, 1}}));
}

} // namespace
} // namespace vivace::test
