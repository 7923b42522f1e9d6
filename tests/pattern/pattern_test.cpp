#include <gmock/gmock.h>

#include <vivace/error.hpp>
#include <vivace/pattern.hpp>

#include "pattern/model.hpp"

namespace vivace::test {
namespace {

using detail::PatternAccess;
using testing::HasSubstr;
using testing::ThrowsMessage;

Pattern unbounded_glider() {
    return pattern_of(from_picture({".o.", "..o", "ooo"}));
}

/// A live square with a side of 2^level and its corner at the origin.
Pattern solid_square(detail::Level level) {
    detail::Tree tree{std::make_shared<detail::NodeStore>()};
    detail::Leaf full;
    full.fill(~0U);
    for (tree.root = tree.store->add(full); tree.level < level; ++tree.level) {
        tree.root = tree.store->add(detail::Quad{tree.root, tree.root, tree.root, tree.root});
    }
    Pattern pattern;
    PatternAccess::set_cells(pattern, detail::Cells(tree));
    return pattern;
}

TEST(Pattern, AMatrixIsABoard) {
    const Matrix matrix = from_picture({".o.", "..o", "ooo", "..."});
    const Pattern board(matrix);
    EXPECT_EQ(board.grid(), Grid(3, 4));
    EXPECT_EQ(board.to_matrix(), matrix);
    EXPECT_EQ(Pattern(Matrix{}).to_matrix(), Matrix{});
    EXPECT_EQ(Pattern(Matrix(2)).rotated().grid(), Grid(2, 0));
    EXPECT_THAT([] { Pattern(Matrix{{0, 1}, {1}}); }, ThrowsMessage<Error>(HasSubstr("row 2")));
    EXPECT_THAT([] { Pattern(Matrix{{0, 2}}); }, ThrowsMessage<Error>(HasSubstr("column 2")));
}

TEST(Pattern, ABoardTurnsAsAWhole) {
    const Pattern board(from_picture({"oo.", "..."}));
    EXPECT_EQ(board.rotated().to_matrix(), from_picture({".o", ".o", ".."}));
    EXPECT_EQ(board.rotated(2).to_matrix(), from_picture({"...", ".oo"}));
    EXPECT_EQ(board.rotated(-1).to_matrix(), from_picture({"..", "o.", "o."}));
    EXPECT_EQ(board.flipped_x().to_matrix(), from_picture({".oo", "..."}));
    EXPECT_EQ(board.flipped_y().to_matrix(), from_picture({"...", "oo."}));
}

TEST(Pattern, TheUnboundedTurnsAboutTheOrigin) {
    Pattern cell;
    cell.set(5, 2);
    EXPECT_EQ(cell.rotated().bounds(), (Rect{-2, 5, 1, 1}));
    EXPECT_EQ(cell.flipped_x().bounds(), (Rect{-5, 2, 1, 1}));
    EXPECT_EQ(cell.rotated(8), cell);
}

TEST(Pattern, TurningAGridKeepsItsFuture) {
    Random random(3);
    for (const char* suffix : {"P9,6", "T9,6", "T9+2,6", "T9,6-1", "K9*,6", "K9,6*", "C9,6"}) {
        const Pattern board = pattern_of(random_matrix(random, 9, 6), {}, Grid::parse(suffix));
        EXPECT_EQ(advanced(board.rotated(), 3), advanced(board, 3).rotated()) << suffix;
    }
    EXPECT_EQ(pattern_of({{1}}, {}, Grid::parse("T9,0")).rotated().grid(), Grid::parse("T0,9"));
}

TEST(Pattern, CellsStayOnTheGrid) {
    Pattern board(from_picture({"oo.", "..."}));
    const Pattern before = board;
    EXPECT_THROW(board.set(3, 0), Error);
    EXPECT_THROW(board.translated(2, 0), Error);
    EXPECT_THROW(board | unbounded_glider(), Error);
    EXPECT_THAT([&] { board.set_grid(Grid(1, 1)); }, ThrowsMessage<Error>(HasSubstr("2 x 1")));
    EXPECT_EQ(board, before);
    EXPECT_EQ(board.translated(1, 1).to_matrix(), from_picture({"...", ".oo"}));
}

TEST(Pattern, CopiesAreIndependent) {
    const Pattern original = unbounded_glider();
    Pattern copy = original;
    copy.set(1, 0, false);
    EXPECT_TRUE(original.get(1, 0));
    EXPECT_NE(copy, original);
    copy.set(1, 0);
    copy.set_generation(4);
    EXPECT_EQ(copy, original);
    copy.set_rule("B36/S23");
    EXPECT_NE(copy, original);
}

TEST(Pattern, WorksOnHugeTreesWithoutExpandingThem) {
    const Integer side = Integer::power_of_two(100);
    const Integer dx = Integer::parse("10^29") + 1;
    const Integer dy = -Integer::parse("7^30");
    const Pattern square = solid_square(100);
    const Pattern moved = square.translated(dx, dy);
    const Integer shared = (side - dx) * (side + dy);

    EXPECT_EQ((square & moved).population(), shared);
    EXPECT_EQ((square - moved).population(), (side * side) - shared);
    EXPECT_EQ((square | moved).population(), (2 * side * side) - shared);
    EXPECT_EQ((square | moved).bounds(), (Rect{0, dy, side + dx, side - dy}));
    EXPECT_EQ(square & moved, square.cropped({dx, dy, side, side}));
    EXPECT_EQ(square.rotated().bounds(), (Rect{1 - side, 0, side, side}));
    EXPECT_EQ((square - unbounded_glider()).population(), (side * side) - 5);
    EXPECT_EQ(square & unbounded_glider(), unbounded_glider());
    EXPECT_THROW(square.to_matrix(), MemoryError);

    Pattern holed = square;
    holed.set(dx, 5, false);
    EXPECT_EQ((square - holed).bounds(), (Rect{dx, 5, 1, 1}));

    std::vector<std::uint8_t> pixels(3);
    PatternAccess::cells(square.translated(side / 4, 0)).draw({0, 0, 3, 1, 100}, pixels);
    EXPECT_EQ(pixels, (std::vector<std::uint8_t>{192, 64, 0}));
}

TEST(Pattern, RepeatedDoublingDoesNotFillTheMemory) {
    Pattern row = unbounded_glider();
    for (unsigned doublings = 0; doublings < 50; ++doublings) {
        row = row | row.translated(Integer(5) << doublings, 0);
        ASSERT_LT(PatternAccess::cells(row).bytes(), 1 << 20);
    }
    EXPECT_EQ(row.population(), Integer(5) << 50);
}

TEST(Pattern, DepthIsNoLimit) {
    const Integer far = Integer::power_of_two(100'000);
    const Pattern pair = unbounded_glider() | unbounded_glider().translated(far, 1);
    EXPECT_EQ(pair.population(), 10);
    EXPECT_EQ(pair.flipped_y().bounds(), (Rect{0, -3, far + 3, 4}));
}

// The values come from the formula in docs/digest.md, in Python's integers.
TEST(Digest, IsFixedForEver) {
    EXPECT_EQ(Pattern().digest(), 0U);
    EXPECT_EQ(unbounded_glider().digest(), 1510436020052123477U);
    EXPECT_EQ(unbounded_glider().translated(-Integer::parse("10^30"), 7).digest(),
              1918260196383777162U);
    EXPECT_EQ(solid_square(100).digest(), 198909379934777097U);

    Matrix stripes(40, std::vector<int>(2500));
    for (int y = 0; y < 40; ++y) {
        for (int x = 0; x < 2500; ++x) {
            stripes[y][x] = ((x * x) + (3 * y)) % 7 < 3 ? 1 : 0;
        }
    }
    const Pattern board(stripes);
    EXPECT_EQ(board.digest(), 166032292161580093U);
    EXPECT_EQ(detail::Cells(PatternAccess::cells(board).tree()).digest(), board.digest());
}

TEST(Pattern, EqualityMindsAFlashingBackground) {
    for (const auto& [rule, equal] :
         {std::pair("B03/S23", false), {"B03/S238", true}, {"Life", true}}) {
        const Pattern even = pattern_of({{1, 1, 1}}, rule);
        Pattern odd = even;
        odd.set_generation(1);
        EXPECT_EQ(even == odd, equal) << rule;
    }
}

} // namespace
} // namespace vivace::test
