#include "job/options/values.hpp"

#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

[[noreturn]] void refuse_value(std::string_view what, std::string_view text,
                               std::string_view expected) {
    throw UsageError(fmt::format("{}: {} is not {}", what, quoted_excerpt(text), expected));
}

std::optional<std::int64_t> whole_within(std::string_view text, std::int64_t least,
                                         std::int64_t most) {
    try {
        const Integer value = Integer::parse(text);
        return value >= least && value <= most ? std::optional(value.to_int64()) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Reads the number that `text` starts with, and leaves the rest in it. NaN if there is none.
double take_real(std::string_view& text) {
    double value = NAN;
    const auto parsed = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    text.remove_prefix(static_cast<std::size_t>(parsed.ptr - text.data()));
    return value;
}

} // namespace

Integer parse_count(std::string_view what, std::string_view text) {
    Integer count;
    try {
        count = Integer::parse(text);
    } catch (const Error& error) {
        throw UsageError(fmt::format("{}: {}", what, error.what()));
    }
    if (count < 0) {
        throw UsageError(
            fmt::format("{}: {} is negative; give 0 or more", what, quoted_excerpt(text)));
    }
    return count;
}

std::int64_t parse_whole(std::string_view what, std::string_view text, std::int64_t least,
                         std::int64_t most) {
    const auto value = whole_within(text, least, most);
    if (!value) {
        refuse_value(
            what, text,
            fmt::format("a whole number from {} to {}", with_commas(least), with_commas(most)));
    }
    return *value;
}

double parse_real(std::string_view what, std::string_view text, double least, double most) {
    std::string_view rest = text;
    const double value = take_real(rest);
    if (!rest.empty() || std::isnan(value) || value < least || value > most) {
        refuse_value(what, text, fmt::format("a number from {} to {}", least, most));
    }
    return value;
}

std::uint64_t parse_bytes(std::string_view what, std::string_view text) {
    const std::string folded = scan::lower_case(text);
    std::string_view unit = folded;
    double bytes = take_real(unit);
    if (unit.starts_with(' ')) {
        unit.remove_prefix(1);
    }
    if (const auto power = std::string_view("kmgtp").find(unit.substr(0, 1));
        !unit.empty() && power != std::string_view::npos) {
        bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
        unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
    }
    if ((!unit.empty() && unit != "b") || std::isnan(bytes) || bytes < 1 || bytes > 0x1p62) {
        refuse_value(what, text, "an amount of memory; write it like 512M or 2G");
    }
    return static_cast<std::uint64_t>(bytes);
}

Size parse_size(std::string_view what, std::string_view text) {
    constexpr std::int64_t longest_side = 2'000'000'000; // Golly's limit.
    std::string_view across = text;
    std::string_view down = text;
    for (const std::string_view times : {"x", "X", "\u00d7"}) {
        if (const auto at = text.find(times); at != std::string_view::npos) {
            across = text.substr(0, at);
            down = text.substr(at + times.size());
        }
    }
    // Alone, `100,100` would pass for one number, and is far more likely meant as two.
    const bool ambiguous = across.size() == text.size() && text.find(',') != std::string::npos;
    const auto width = whole_within(scan::trim(across), 0, longest_side);
    const auto height = whole_within(scan::trim(down), 0, longest_side);
    if (ambiguous || !width || !height) {
        refuse_value(what, text,
                     fmt::format("a size; write it like 640x480, with sides up to {}",
                                 with_commas(longest_side)));
    }
    return {*width, *height};
}

std::size_t parse_choice(std::string_view what, std::string_view text,
                         std::span<const std::string_view> choices) {
    for (std::size_t index = 0; index < choices.size(); ++index) {
        if (scan::lower_case(choices[index]) == scan::lower_case(text)) {
            return index;
        }
    }
    const auto nearest = nearest_word(text, choices);
    refuse_value(what, text,
                 "one of " + list_in_words(choices) +
                     (nearest ? fmt::format("; did you mean '{}'?", *nearest) : ""));
}

} // namespace vivace::detail
