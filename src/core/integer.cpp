#include <vivace/integer.hpp>

#include <algorithm>
#include <bit>
#include <limits>
#include <ostream>

#include <boost/multiprecision/cpp_int.hpp>

#include <vivace/error.hpp>

namespace vivace {

using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

struct Integer::Big {
    BigInt value;

    static BigInt of(const Integer& number) {
        return number.big_ ? number.big_->value : BigInt(number.small_);
    }

    static Integer wrap(BigInt wide) {
        using Limits = std::numeric_limits<std::int64_t>;
        if (wide >= Limits::min() && wide <= Limits::max()) {
            return wide.convert_to<std::int64_t>();
        }
        Integer number;
        number.big_ = std::make_shared<const Big>(Big{std::move(wide)});
        return number;
    }
};

Integer Integer::power_of_two(std::uint64_t exponent) {
    return Integer(1) << exponent;
}

std::string Integer::to_string() const {
    return big_ ? big_->value.str() : std::to_string(small_);
}

std::int64_t Integer::to_int64() const {
    if (big_) {
        throw Error("a number of " + std::to_string(bit_width()) + " bits does not fit in 64");
    }
    return small_;
}

double Integer::to_double() const {
    if (!big_) {
        return static_cast<double>(small_);
    }
    if (bit_width() > std::numeric_limits<double>::max_exponent) {
        return big_->value.sign() * std::numeric_limits<double>::infinity();
    }
    return big_->value.convert_to<double>();
}

std::uint64_t Integer::bit_width() const {
    if (big_) {
        return std::uint64_t{msb(abs(big_->value))} + 1;
    }
    const auto bits = static_cast<std::uint64_t>(small_);
    return std::bit_width(small_ < 0 ? 0 - bits : bits);
}

bool Integer::bit(std::uint64_t index) const {
    if (!big_) {
        return ((small_ >> std::min<std::uint64_t>(index, 63)) & 1) != 0;
    }
    const bool negative = big_->value.sign() < 0;
    if (index >= bit_width()) {
        return negative;
    }
    const auto position = static_cast<unsigned>(index);
    return negative ? !bit_test(BigInt(-big_->value - 1), position)
                    : bit_test(big_->value, position);
}

Integer Integer::operator-() const {
    return Integer() - *this;
}

Integer operator+(const Integer& a, const Integer& b) {
    std::int64_t sum = 0;
    if (!a.big_ && !b.big_ && !__builtin_add_overflow(a.small_, b.small_, &sum)) {
        return sum;
    }
    return Integer::Big::wrap(Integer::Big::of(a) + Integer::Big::of(b));
}

Integer operator-(const Integer& a, const Integer& b) {
    std::int64_t difference = 0;
    if (!a.big_ && !b.big_ && !__builtin_sub_overflow(a.small_, b.small_, &difference)) {
        return difference;
    }
    return Integer::Big::wrap(Integer::Big::of(a) - Integer::Big::of(b));
}

Integer operator*(const Integer& a, const Integer& b) {
    std::int64_t product = 0;
    if (!a.big_ && !b.big_ && !__builtin_mul_overflow(a.small_, b.small_, &product)) {
        return product;
    }
    return Integer::Big::wrap(Integer::Big::of(a) * Integer::Big::of(b));
}

Integer operator/(const Integer& a, const Integer& b) {
    if (b == 0) {
        throw Error("division by zero");
    }
    if (!a.big_ && !b.big_ && b.small_ > 0) {
        return (a.small_ / b.small_) - (a.small_ % b.small_ < 0 ? 1 : 0);
    }
    BigInt quotient;
    BigInt remainder;
    divide_qr(Integer::Big::of(a), Integer::Big::of(b), quotient, remainder);
    if (!remainder.is_zero() && (remainder.sign() < 0) != (b < 0)) {
        --quotient;
    }
    return Integer::Big::wrap(std::move(quotient));
}

Integer operator%(const Integer& a, const Integer& b) {
    return a - (a / b * b);
}

Integer operator<<(const Integer& a, std::uint64_t bits) {
    if (a == 0) {
        return a;
    }
    if (bits > std::numeric_limits<std::int32_t>::max()) {
        throw Error("a number of more than 2^31 bits is too large");
    }
    if (a.bit_width() + bits < 64) {
        return a.small_ * (std::int64_t{1} << bits);
    }
    const BigInt magnitude = abs(Integer::Big::of(a)) << static_cast<unsigned>(bits);
    return Integer::Big::wrap(a < 0 ? -magnitude : magnitude);
}

Integer operator>>(const Integer& a, std::uint64_t bits) {
    if (!a.big_) {
        return a.small_ >> std::min<std::uint64_t>(bits, 63);
    }
    const auto count = static_cast<unsigned>(std::min(bits, a.bit_width()));
    const BigInt& value = a.big_->value;
    // Only magnitudes are shifted, because Boost's releases differ on negative numbers.
    return Integer::Big::wrap(value.sign() < 0 ? -((-value - 1) >> count) - 1 : value >> count);
}

std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    if (a.big_ && b.big_) {
        return a.big_->value.compare(b.big_->value) <=> 0;
    }
    if (a.big_) {
        return a.big_->value.sign() <=> 0;
    }
    return b.big_ ? 0 <=> b.big_->value.sign() : a.small_ <=> b.small_;
}

std::ostream& operator<<(std::ostream& out, const Integer& value) {
    return out << value.to_string();
}

} // namespace vivace
