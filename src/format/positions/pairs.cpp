#include "format/positions/pairs.hpp"

#include <array>

#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/matrix/matrix.hpp"

namespace vivace::detail {

namespace {

/// Takes `4`, `4.0` and `4.000e+00`, and gives what `Integer::parse` reads; else nothing.
std::string_view as_coordinate(std::string_view word) {
    if (scan::whole_number(word)) {
        return word;
    }
    std::string_view rest = word;
    const std::string_view whole = scan::take(rest, rest.find_first_of(".eE"));
    const std::string_view fraction =
        scan::take_char(rest, '.') ? scan::take_while(rest, scan::digit) : "";
    if (!scan::whole_number(whole)) {
        return {};
    }
    if (rest.empty()) {
        return fraction.find_first_not_of('0') == scan::npos ? whole : "";
    }
    return scan::take_prefix(rest, "e") && rest.size() <= 3 && scan::whole_number(rest) ? word : "";
}

} // namespace

std::optional<bool> names_y(std::string_view word) {
    if (scan::is(word, "y") || scan::is(word, "row")) {
        return true;
    }
    const bool names_x = scan::is(word, "x") || scan::is(word, "col") || scan::is(word, "column");
    return names_x ? std::optional(false) : std::nullopt;
}

std::optional<std::string_view> for_each_pair(std::string_view text,
                                              const std::function<void(const NumberPair&)>& visit) {
    static constexpr scan::CharacterSet parts_values(" \t\n,;\"'");
    static constexpr scan::CharacterSet ends_value(" \t\n,;\"'()[]{}:=#");
    std::array<std::string_view, 2> values;
    std::size_t count = 0;
    std::uint64_t pairs = 0;
    std::int64_t depth = 0;
    bool labelled = false;
    bool swapped = false;
    const auto end_pair = [&] {
        if (count == values.size()) {
            visit({values[swapped ? 1 : 0], values[swapped ? 0 : 1], labelled});
            check_limits_at(++pairs);
            count = 0;
            labelled = swapped = false;
        }
        return count == 0;
    };
    while (scan::take_while(text, parts_values), !text.empty()) {
        const std::string_view here = text;
        const std::string_view word = scan::take_while(text, [](char c) { return !ends_value(c); });
        if (here[0] == '#' || here.starts_with("//")) {
            scan::take_line(text);
        } else if (const auto value = as_coordinate(word);
                   !value.empty() && count < values.size()) {
            values[count++] = value;
        } else if (const auto is_y = names_y(word)) {
            swapped = *is_y == (count == 0);
            labelled = true;
            scan::take_while(text, [](char c) { return scan::one_of(c, "\"' :="); });
        } else if (scan::one_of(here[0], "([{") && count == 0) {
            ++depth;
            scan::take(text, 1);
        } else if (scan::one_of(here[0], ")]}") && depth > 0 && end_pair()) {
            --depth;
            scan::take(text, 1);
        } else {
            return here;
        }
    }
    return depth == 0 && end_pair() ? std::nullopt : std::optional(text);
}

void PairTally::add(const NumberPair& pair) {
    ++pairs;
    is_labelled = is_labelled || pair.is_labelled;
    for (const std::string_view value : {pair.x, pair.y}) {
        has_leading_zero =
            has_leading_zero || (value.size() > 1 && value[0] == '0' && scan::digit(value[1]));
        odd_values += is_cell(cell_value(value)) ? 0 : 1;
    }
}

PairTally tally_pairs(std::string_view text) {
    PairTally tally;
    for_each_pair(text, [&](const NumberPair& pair) { tally.add(pair); });
    return tally;
}

} // namespace vivace::detail
