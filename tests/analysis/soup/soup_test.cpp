#include <vivace/soup.hpp>

#include <cmath>

#include <gtest/gtest.h>

#include <vivace/error.hpp>

#include "analysis/soup/soup_source.hpp"
#include "support/oracle.hpp"

namespace vivace {
namespace {

constexpr std::array all_symmetries = {Symmetry::c1, Symmetry::c2, Symmetry::c4,
                                       Symmetry::d2, Symmetry::d4, Symmetry::d8};

TEST(Soup, HasItsOwnSymmetriesAndNoOthers) {
    for (const std::int64_t side : {16, 33, 130, 257}) {
        std::vector<std::string> found;
        for (const Symmetry symmetry : all_symmetries) {
            const Pattern board = soup(side, side, {.seed = "s", .symmetry = symmetry});
            found.push_back(std::string(board == board.rotated(2) ? "half " : "") +
                            (board == board.rotated(1) ? "quarter " : "") +
                            (board == board.flipped_x() ? "x " : "") +
                            (board == board.flipped_y() ? "y " : ""));
        }
        EXPECT_EQ(found, (std::vector<std::string>{"", "half ", "half quarter ", "x ", "half x y ",
                                                   "half quarter x y "}))
            << side;
    }
}

TEST(Soup, AnyBandOfRowsCanBeMadeAlone) {
    test::Random random(1);
    for (const Symmetry symmetry : all_symmetries) {
        const std::int64_t side = test::between(random, 150, 300);
        const detail::SoupSource source(side, side, {"band", 0.3, symmetry});
        const detail::Bitmap whole = source.rows(0, side);
        const std::int64_t first = test::between(random, 1, side - 1);
        const detail::Bitmap band = source.rows(first, test::between(random, 1, side - first));
        for (std::int64_t y = 0; y < band.height(); ++y) {
            ASSERT_TRUE(std::ranges::equal(band.row(y), whole.row(first + y))) << y;
        }
    }
}

TEST(Soup, HasTheDensityAskedFor) {
    constexpr double cells = 1000 * 1000;
    for (const double density : {0.0, 0.001, 0.37, 0.5, 0.99, 1.0}) {
        const double deviation = std::sqrt(cells * density * (1 - density));
        EXPECT_NEAR(soup(1000, 1000, {"d", density}).population().to_double(), cells * density,
                    4 * deviation);
    }
}

TEST(Soup, RefusesWhatCannotBeMade) {
    EXPECT_THROW(soup(4, 4, {.density = 1.5}), Error);
    EXPECT_THROW(soup(4, 4, {.density = std::nan("")}), Error);
    EXPECT_THROW(soup(4, 5, {.symmetry = Symmetry::c4}), Error);
    EXPECT_THROW(soup(-1, 5), Error);
    EXPECT_THROW(soup(10'000, 10'000, {.memory = 1 << 20}), MemoryError);
    EXPECT_EQ(soup(0, 5).population(), 0);
}

} // namespace
} // namespace vivace
