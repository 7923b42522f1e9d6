#include "job/options/values.hpp"

#include <array>

#include <gtest/gtest.h>

namespace vivace::detail {
namespace {

TEST(Words, BytesTakeTheUsualUnits) {
    EXPECT_EQ(parse_bytes("", "1000"), 1000U);
    EXPECT_EQ(parse_bytes("", "64k"), 65'536U);
    EXPECT_EQ(parse_bytes("", "512 MB"), 536'870'912U);
    EXPECT_EQ(parse_bytes("", "1.5GiB"), 1'610'612'736U);
    EXPECT_EQ(parse_bytes("", "2T"), 2'199'023'255'552U);
    for (const char* bad :
         {"", "G", "0", "-1G", "2X", "2GG", "2iB", "inf", "nan", "1e30", "1,5G"}) {
        EXPECT_THROW(parse_bytes("", bad), UsageError) << bad;
    }
}

TEST(Words, SizesHaveTwoSidesOrOne) {
    const auto sides = [](std::string_view text) {
        const Size size = parse_size("", text);
        return std::pair<int, int>(size.width, size.height);
    };
    EXPECT_EQ(sides("640x480"), std::pair(640, 480));
    EXPECT_EQ(sides("1,000X2^4"), std::pair(1000, 16));
    EXPECT_EQ(sides("3\u00d70"), std::pair(3, 0));
    EXPECT_EQ(sides("64"), std::pair(64, 64));
    for (const char* bad : {"", "x", "3x", "x3", "3x4x5", "-3x4", "1.5x2", "100,100", "3e9x1"}) {
        EXPECT_THROW(parse_size("", bad), UsageError) << bad;
    }
}

TEST(Words, RealsStayWithinTheirRange) {
    EXPECT_EQ(parse_real("", "0.25", 0, 1), 0.25);
    EXPECT_EQ(parse_real("", "1", 0, 1), 1);
    for (const char* bad : {"", "1.01", "-0.1", "nan", "0.5s", "1e999"}) {
        EXPECT_THROW(parse_real("", bad, 0, 1), UsageError) << bad;
    }
}

TEST(Words, OnlyNearMissesAreSuggested) {
    const std::array<std::string_view, 3> names{"--rule", "--until", "--generations"};
    EXPECT_EQ(nearest_word("--rlue", names), "--rule");
    EXPECT_EQ(nearest_word("--UNTILL", names), "--until");
    EXPECT_EQ(nearest_word("--gen", names), "--generations");
    EXPECT_EQ(nearest_word("--seed", names), std::nullopt);
    EXPECT_EQ(nearest_word("--", names), std::nullopt);
}

TEST(Words, NumbersAreEasyToRead) {
    EXPECT_EQ(with_commas(999), "999");
    EXPECT_EQ(with_commas(-123'456), "-123,456");
    EXPECT_EQ(abbreviated(1103), "1,103");
    EXPECT_EQ(abbreviated(Integer::power_of_two(100)), "1.26e30");
}

} // namespace
} // namespace vivace::detail
