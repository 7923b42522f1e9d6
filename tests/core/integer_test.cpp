#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include <vivace/error.hpp>
#include <vivace/integer.hpp>

#include "support/oracle.hpp"

#include "core/text/digits.hpp"

namespace vivace {
namespace {

static_assert(!std::is_constructible_v<Integer, double>);
static_assert(!std::is_constructible_v<Integer, bool>);

// The compiler's 128-bit arithmetic is the independent source of expected values.
__extension__ using Wide = __int128;

std::string decimal(Wide value) {
    std::string digits;
    for (Wide rest = value < 0 ? -value : value; rest != 0 || digits.empty(); rest /= 10) {
        digits.insert(0, 1, static_cast<char>('0' + (rest % 10)));
    }
    return value < 0 ? "-" + digits : digits;
}

/// Often next to a power of two, where a representation changes.
Wide random_wide(test::Random& random, int most_bits) {
    const auto bits = test::between(random, 0, most_bits);
    const Wide noise = ((static_cast<Wide>(random() >> 1U) << 64) | random()) >> (127 - bits);
    const Wide magnitude =
        random() % 2 == 0 ? noise : (Wide{1} << bits) + test::between(random, -1, 1);
    return random() % 2 == 0 ? magnitude : -magnitude;
}

TEST(Integer, AgreesWithWideArithmetic) {
    test::Random random(1);
    for (int round = 0; round < 20000; ++round) {
        const Wide a = random_wide(random, 70);
        const Wide b = random_wide(random, round % 2 == 0 ? 55 : 70);
        const Integer x = Integer::parse(decimal(a));
        const Integer y = Integer::parse(decimal(b));
        const auto shift = static_cast<unsigned>(test::between(random, 0, 55));
        ASSERT_EQ((x + y).to_string(), decimal(a + b));
        ASSERT_EQ((x - y).to_string(), decimal(a - b));
        ASSERT_EQ((-x).to_string(), decimal(-a));
        ASSERT_EQ((x << shift).to_string(), decimal(a * (Wide{1} << shift)));
        ASSERT_EQ((x >> (2 * std::uint64_t{shift})).to_string(), decimal(a >> (2 * shift)));
        ASSERT_EQ(x.bit(2 * std::uint64_t{shift}), ((a >> (2 * shift)) & 1) != 0);
        ASSERT_TRUE((x <=> y) == (a <=> b));
        ASSERT_EQ(x.fits_int64(), a == static_cast<std::int64_t>(a));
        if (round % 2 == 0) {
            ASSERT_EQ((x * y).to_string(), decimal(a * b));
        }
        if (b != 0) {
            const Wide remainder = ((a % b) + b) % b;
            ASSERT_EQ((x % y).to_string(), decimal(remainder));
            ASSERT_EQ((x / y).to_string(), decimal((a - remainder) / b));
        }
    }
}

TEST(Integer, HoldsTheEndsOfTheBuiltInTypes) {
    EXPECT_EQ(Integer(std::numeric_limits<std::uint64_t>::max()).to_string(),
              "18446744073709551615");
    EXPECT_EQ((Integer(std::numeric_limits<std::int64_t>::min()) / -1).to_string(),
              "9223372036854775808");
    EXPECT_THROW(Integer::power_of_two(63).to_int64(), Error);
    EXPECT_THROW(Integer(1) / 0, Error);
    EXPECT_EQ(Integer::power_of_two(100).to_double(), std::ldexp(1, 100));
    EXPECT_TRUE(std::isinf(Integer::power_of_two(2000).to_double()));
}

TEST(Integer, ReadsWhatPeopleType) {
    for (const char* text : {"1000000", "1,000,000", "1_000_000", "1e6", "1E+6", "10^6", "+1000000",
                             "01000000", "0.1e7", "1.000000e+06", "1,000^2"}) {
        EXPECT_EQ(Integer::parse(text), 1'000'000) << text;
    }
    EXPECT_EQ(Integer::parse("2^100").to_string(), "1267650600228229401496703205376");
    EXPECT_EQ(Integer::parse("10^99999").to_string(), "1" + std::string(99999, '0'));
    for (const char* text :
         {"", "-", "1.5", "1,5", "1,0000", ",100", "1.25e1", "1e-3", "1k", "0x10", "2^", "2^3^2",
          "e5", "1 000", "10^100000", "1e100000", "9^99999999999999999999"}) {
        EXPECT_THROW(Integer::parse(text), Error) << text;
    }
}

TEST(Integer, FilesMayHoldMoreDigitsThanAreTyped) {
    const std::string nines = "-" + std::string(100'001, '9');
    EXPECT_THROW(Integer::parse(nines), Error);
    EXPECT_EQ(detail::parse_stored_integer(nines), 1 - (Integer::parse("1e99999") * 100));
    EXPECT_THROW(detail::parse_stored_integer(nines + nines.substr(1)), Error);
}

} // namespace
} // namespace vivace
