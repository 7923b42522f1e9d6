#include "format/npy/npy.hpp"
#include "format/streams.hpp"
#include "reading.hpp"

namespace vivace::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// By NumPy's description of the format. tests/python checks the same against NumPy itself.
std::string npy_file(const std::string& type, const std::string& shape, const std::string& items,
                     bool fortran = false) {
    const std::string header = "{'descr': '" + type +
                               "', 'fortran_order': " + (fortran ? "True" : "False") +
                               ", 'shape': (" + shape + "), }\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + items;
}

TEST(Npy, IsReadInAnyTypeAndOrder) {
    expect_all_read_as(parse("[[0,1],[0,0]]"), {npy_file("|b1", "2, 2", "\0\xff\0\0"s),
                                                npy_file("|u1", "2, 2", "\0\0\1\0"s, true),
                                                npy_file(">i2", "2L, 2L", "\0\0\0\1\0\0\0\0"s),
                                                npy_file("<f2", "2, 2", "\0\x80\0\x3c\0\0\0\0"s)});
    EXPECT_EQ(parse(npy_file("|u1", "2, 1, 2", "\0\0\1\0"s), {.pick = 2}), parse("[[1,0]]"));
    EXPECT_EQ(parse(npy_file("|u1", "2, 0", "")).grid(), Grid(0, 2));
}

TEST(Npy, IsReadInAnyShape) {
    for (const auto& [width, height] : {std::pair{3, 2000}, {8, 3}, {9, 3}, {70'001, 2}}) {
        std::string items;
        Pattern expected;
        expected.set_rule(Rule("/2/3"));
        expected.set_grid(Grid(width, height));
        for (int i = 0; i < width * height; ++i) {
            const int state = i % 997 == 5 ? 2 : i % 53 == 1 || i % 199 == 0 ? 1 : 0;
            items += static_cast<char>(state);
            if (state != 0) {
                expected.set_state(i % width, i / width, state);
            }
        }
        const std::string shape = std::to_string(height) + ", " + std::to_string(width);
        EXPECT_EQ(parse(npy_file("|u1", shape, items), {.rule = expected.rule()}), expected);
    }
}

TEST(Npy, TakesABitForEachCellOfAThinBoard) {
    const std::string file = npy_file("|u1", "400000, 1", std::string(400'000, '\1'));
    EXPECT_EQ(parse(file, {.memory = 1 << 20}).population(), 400'000);
}

TEST(Arrays, TakeAllOf255ForAlive) {
    expect_all_read_as(parse("[[0,1,1],[1,0,0],[0,1,0]]"),
                       {npy_file("|u1", "3, 3", "\0\xff\xff\xff\0\0\0\xff\0"s),
                        "[[0,255,255],[255,0,0],[0,255,0]]", "0,255,255\n255,0,0\n0,255,0",
                        "  0 255 255\n255   0   0\n  0 255   0\n"});
    expect_refusals({{npy_file("|u1", "1, 10", "\1\0\0\0\0\0\0\0\0\xff"s), "column 10 is 255"},
                     {npy_file("|u1", "1, 10", "\xff\1\0\0\0\0\0\0\0\0"s), "must be 0 or 255"},
                     {"[[0,1,255]]", "must be 0 or 1"},
                     {"[[0,255,254]]", "must be 0 or 255"}});
}

TEST(Npy, RefusesWhatIsNoBoard) {
    expect_refusals({{npy_file("|i1", "1, 2", "\0\xff"s), "row 1, column 2 is -1"},
                     {npy_file("|u1", "2,", "\0\1"s), "1 dimension"},
                     {npy_file("|O", "1, 1", "x"), "astype"},
                     {npy_file("|u1", "9999999, 9999999", "\1"), "cut off"},
                     {npy_file("|u1", "1, 1", "\1\1"), "damaged"}});
    EXPECT_THAT(refusal_of("o!", {.format = Format::npy}), HasSubstr("does not start as a npy"));
}

TEST(Npy, StacksPatternsOverOneFrame) {
    const ScratchFolder folder;
    const auto sink = detail::open_file_sink(folder / "a.npy");
    detail::NpyStack stack(1 << 20);
    for (const Pattern& pattern : {parse("3o!"), Pattern(), parse("o$o$o!").translated(1, -1)}) {
        stack.add(pattern);
    }
    stack.write(*sink);
    sink->commit();
    EXPECT_EQ(read(folder / "a.npy"), parse("[[0,0,0],[1,1,1],[0,0,0]]"));
    EXPECT_EQ(read(folder / "a.npy", {.pick = 3}), parse("[[0,1,0],[0,1,0],[0,1,0]]"));
}

} // namespace
} // namespace vivace::test
