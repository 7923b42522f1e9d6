/// Small steps through text. Every result is a piece of the text given, even an empty one, so a
/// message can always name its line.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace vivace::detail::scan {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view decimal_digits = "0123456789";

constexpr bool digit(char c) {
    return '0' <= c && c <= '9';
}
constexpr char folded(char c) {
    return 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
/// Counts every character beyond ASCII as a letter.
constexpr bool letter(char c) {
    return ('a' <= folded(c) && folded(c) <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}
constexpr bool one_of(char c, std::string_view set) {
    return std::ranges::find(set, c) != set.end();
}
constexpr bool has(std::string_view text, char c) {
    return text.find(c) != npos;
}

/// A test for membership that takes one look-up.
class CharacterSet {
public:
    constexpr explicit CharacterSet(std::string_view members) {
        for (const char c : members) {
            members_[static_cast<unsigned char>(c)] = true;
        }
    }
    constexpr bool operator()(char c) const { return members_[static_cast<unsigned char>(c)]; }

private:
    std::array<bool, 256> members_{};
};

/// The first character, or NUL.
constexpr char first(std::string_view text) {
    return text.empty() ? '\0' : text.front();
}

/// The text from the start of `from` up to the start of `to`.
inline std::string_view between(std::string_view from, std::string_view to) {
    const char* const start = from.data();
    return {start, static_cast<std::size_t>(to.data() - start)};
}

inline std::string_view take(std::string_view& text, std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
}
template <class Test>
[[gnu::always_inline]] inline std::string_view take_while(std::string_view& text, Test test) {
    std::size_t count = 0;
    while (count < text.size() && test(text[count])) {
        ++count;
    }
    return take(text, count);
}
inline bool take_char(std::string_view& text, char c) {
    return text.starts_with(c) && !take(text, 1).empty();
}

inline std::string_view trim_left(std::string_view text) {
    take_while(text, space);
    return text;
}
inline std::string_view trim_right(std::string_view text) {
    while (!text.empty() && space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}
inline std::string_view trim(std::string_view text) {
    return trim_right(trim_left(text));
}

/// Takes a line and its line end, and returns it without.
inline std::string_view take_line(std::string_view& text) {
    const std::string_view line = take(text, text.find('\n'));
    take(text, 1);
    return line;
}
inline std::string_view first_line(std::string_view text) {
    return take_line(text);
}
inline std::string_view take_word(std::string_view& text) {
    text = trim_left(text);
    return take_while(text, [](char c) { return !space(c); });
}
inline std::string_view first_word(std::string_view text) {
    return take_word(text);
}

// These four take the second argument in lower case, and match the first in any case.
inline bool is(std::string_view text, std::string_view lower) {
    return std::ranges::equal(text, lower, {}, folded);
}
inline bool begins(std::string_view text, std::string_view lower) {
    return is(text.substr(0, lower.size()), lower);
}
inline bool mentions(std::string_view text, std::string_view lower) {
    return !std::ranges::search(text, lower, {}, folded).empty();
}
inline bool take_prefix(std::string_view& text, std::string_view lower) {
    return begins(text, lower) && !take(text, lower.size()).empty();
}

inline bool is_ascii(std::string_view text) {
    std::uint64_t all = 0;
    for (; text.size() >= sizeof all; text.remove_prefix(sizeof all)) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, text.data(), sizeof eight);
        all |= eight;
    }
    for (const char c : text) {
        all |= static_cast<unsigned char>(c);
    }
    return (all & 0x8080808080808080U) == 0;
}
inline bool all_digits(std::string_view text) {
    return !take_while(text, digit).empty() && text.empty();
}
/// Whether `text` is digits after an optional sign.
inline bool whole_number(std::string_view text) {
    return all_digits(text.substr(one_of(first(text), "+-") ? 1 : 0));
}
/// Nothing unless `text` is a whole number that fits.
inline std::optional<std::int64_t> to_int64(std::string_view text) {
    std::int64_t value = 0;
    if (!whole_number(text)) {
        return std::nullopt;
    }
    take_char(text, '+');
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
    return result.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), folded);
    return lower;
}
inline std::string without_blanks(std::string_view text) {
    std::string result(text);
    std::erase_if(result, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    return result;
}

} // namespace vivace::detail::scan
