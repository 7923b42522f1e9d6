// The spellings of a whole number that people type.
#include <algorithm>
#include <cmath>

#include <vivace/error.hpp>
#include <vivace/integer.hpp>

#include "core/text/printable.hpp"

namespace vivace {
namespace {

constexpr std::int64_t max_digits = 100'000;

class NumberReader {
public:
    explicit NumberReader(std::string_view text) : text_(text) {}

    Integer read() const {
        std::string_view rest = text_;
        const bool negative = rest.starts_with('-');
        if (negative || rest.starts_with('+')) {
            rest.remove_prefix(1);
        }
        const Integer magnitude = read_magnitude(rest);
        return negative ? -magnitude : magnitude;
    }

private:
    Integer read_magnitude(std::string_view text) const {
        if (const auto caret = text.find('^'); caret != std::string_view::npos) {
            return power(read_grouped(text.substr(0, caret)), read_grouped(text.substr(caret + 1)));
        }
        if (const auto e = text.find_first_of("eE"); e != std::string_view::npos) {
            return read_scientific(text.substr(0, e), text.substr(e + 1));
        }
        return read_grouped(text);
    }

    Integer read_scientific(std::string_view mantissa, std::string_view exponent) const {
        if (exponent.starts_with('+')) {
            exponent.remove_prefix(1);
        }
        const auto point = std::min(mantissa.find('.'), mantissa.size());
        std::string_view fraction = mantissa.substr(std::min(point + 1, mantissa.size()));
        fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
        const std::string digits = std::string(mantissa.substr(0, point)).append(fraction);
        const Integer zeros = read_digits(exponent) - fraction.size();
        if (zeros < 0) {
            refuse();
        }
        check_length(zeros.to_double() + static_cast<double>(digits.size()));
        return read_digits(digits) * power(10, zeros);
    }

    /// Separators must stand between thousands, so that the decimal comma of `1,5` is refused.
    Integer read_grouped(std::string_view text) const {
        const auto first_separator = text.find_first_of(",_");
        if (first_separator == std::string_view::npos) {
            return read_digits(text);
        }
        if (first_separator == 0 || first_separator > 3) {
            refuse();
        }
        std::string digits(text.substr(0, first_separator));
        for (std::size_t at = first_separator; at < text.size(); at += 4) {
            if (text[at] != text[first_separator] || at + 4 > text.size()) {
                refuse();
            }
            digits += text.substr(at + 1, 3);
        }
        return read_digits(digits);
    }

    Integer read_digits(std::string_view digits) const {
        if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
            refuse();
        }
        check_length(static_cast<double>(digits.size()));
        constexpr std::size_t digits_per_word = 18;
        Integer value;
        for (std::size_t at = 0; at < digits.size(); at += digits_per_word) {
            std::int64_t part = 0;
            std::int64_t scale = 1;
            for (const char digit : digits.substr(at, digits_per_word)) {
                part = (part * 10) + (digit - '0');
                scale *= 10;
            }
            value = value * scale + part;
        }
        return value;
    }

    Integer power(const Integer& base, const Integer& exponent) const {
        if (base > 1) {
            const double base_digits = base.fits_int64()
                                           ? std::log10(base.to_double())
                                           : static_cast<double>(base.bit_width()) * std::log10(2);
            check_length(std::floor(base_digits * exponent.to_double()) + 1);
        }
        Integer result = 1;
        for (std::uint64_t bit = exponent.bit_width(); bit-- > 0;) {
            result = result * result * (exponent.bit(bit) ? base : Integer(1));
        }
        return result;
    }

    void check_length(double digits) const {
        if (digits > max_digits) {
            throw Error(detail::quoted_excerpt(text_) +
                        " is too large: the limit is 100,000 digits");
        }
    }

    [[noreturn]] void refuse() const {
        throw Error(detail::quoted_excerpt(text_) +
                    " is not a whole number; write one like 1000, 1,000, 1e6 or 2^100");
    }

    std::string_view text_;
};

} // namespace

Integer Integer::parse(std::string_view text) {
    return NumberReader(text).read();
}

} // namespace vivace
