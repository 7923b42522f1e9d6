// The spellings of a whole number that people type and read.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>
#include <vivace/integer.hpp>

#include "core/text/commas.hpp"
#include "core/text/digits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace {
namespace {

namespace scan = detail::scan;

class NumberReader {
public:
    explicit NumberReader(std::string_view text, std::size_t most_digits = 100'000)
        : text_(text), most_digits_(most_digits) {}

    Integer read() const {
        const Integer magnitude =
            read_magnitude(text_.substr(scan::one_of(scan::first(text_), "+-") ? 1 : 0));
        return text_.starts_with('-') ? -magnitude : magnitude;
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
        scan::take_char(exponent, '+');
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
        if (!scan::all_digits(digits)) {
            refuse();
        }
        check_length(static_cast<double>(digits.size()));
        if (const std::optional<std::int64_t> small = scan::to_int64(digits)) {
            return *small;
        }
        const std::string_view high = scan::take(digits, digits.size() / 2);
        return (read_digits(high) * power(10, digits.size())) + read_digits(digits);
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
        if (digits > static_cast<double>(most_digits_)) {
            throw Error(detail::quoted_excerpt(text_) +
                        " is too large: the limit is 100,000 digits");
        }
    }

    [[noreturn]] void refuse() const {
        throw Error(detail::quoted_excerpt(text_) +
                    " is not a whole number; write one like 1000, 1,000, 1e6 or 2^100");
    }

    std::string_view text_;
    std::size_t most_digits_;
};

} // namespace

Integer Integer::parse(std::string_view text) {
    return NumberReader(text).read();
}

Integer detail::parse_stored_integer(std::string_view text) {
    const bool is_plain = text.size() <= most_stored_digits + 1 && scan::whole_number(text);
    return is_plain ? NumberReader(text, text.size()).read() : Integer::parse(text);
}

std::string detail::with_commas(const Integer& number) {
    std::string text = number.to_string();
    for (std::size_t at = text.size(); at > (number < 0 ? 4U : 3U);) {
        at -= 3;
        text.insert(at, 1, ',');
    }
    return text;
}

std::string detail::abbreviated(const Integer& number) {
    constexpr std::size_t most_digits = 15;
    const std::string digits = number.to_string();
    if (number < 0 || digits.size() <= most_digits) {
        return with_commas(number);
    }
    return fmt::format("{}.{}e{}", digits[0], digits.substr(1, 2), digits.size() - 1);
}

} // namespace vivace
