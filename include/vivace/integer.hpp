#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <vivace/standard.hpp>

namespace vivace {

/// A whole number that is exact at any size, and allocates nothing while it fits 64 bits.
class Integer {
public:
    Integer() = default;

    /// Any built-in integer converts; a `double` does not, because it may have been rounded.
    template <std::integral T>
        requires(!std::same_as<T, bool> && sizeof(T) <= sizeof(std::int64_t))
    Integer(T value) : small_(static_cast<std::int64_t>(value)) {
        if (std::is_unsigned_v<T> && small_ < 0) {
            *this += power_of_two(64);
        }
    }

    /// Reads `1000`, `-7`, `1,000`, `1_000`, `1e6`, `2.5e9`, `2^100` or `10^30`.
    /// Throws `Error` on anything else, and on more than 100,000 digits.
    static Integer parse(std::string_view text);
    static Integer power_of_two(std::uint64_t exponent);

    std::string to_string() const;
    bool fits_int64() const { return !big_; }
    /// Throws `Error` unless `fits_int64()`.
    std::int64_t to_int64() const;
    /// The nearest `double`, or an infinity.
    double to_double() const;
    /// The number of bits in the magnitude: 0 for 0, 3 for 5 and for -5.
    std::uint64_t bit_width() const;
    /// Bit `index` in two's complement, so `bit(0)` says whether the number is odd.
    bool bit(std::uint64_t index) const;

    Integer operator-() const;
    friend Integer operator+(const Integer& a, const Integer& b);
    friend Integer operator-(const Integer& a, const Integer& b);
    friend Integer operator*(const Integer& a, const Integer& b);
    /// Division and `>>` round down, and a remainder takes the divisor's sign, as in Python.
    friend Integer operator/(const Integer& a, const Integer& b);
    friend Integer operator%(const Integer& a, const Integer& b);
    friend Integer operator<<(const Integer& a, std::uint64_t bits);
    friend Integer operator>>(const Integer& a, std::uint64_t bits);

    Integer& operator+=(const Integer& other) { return *this = *this + other; }
    Integer& operator-=(const Integer& other) { return *this = *this - other; }
    Integer& operator*=(const Integer& other) { return *this = *this * other; }

    friend bool operator==(const Integer& a, const Integer& b) { return std::is_eq(a <=> b); }
    friend std::strong_ordering operator<=>(const Integer& a, const Integer& b);
    friend std::ostream& operator<<(std::ostream& out, const Integer& value);

private:
    struct Big;

    std::int64_t small_ = 0;
    std::shared_ptr<const Big> big_; // Set only when the value does not fit `small_`.
};

} // namespace vivace
