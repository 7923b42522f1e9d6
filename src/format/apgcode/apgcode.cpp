#include "format/apgcode/apgcode.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/traits.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/text/golly.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view apgcode_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::int64_t band_rows = 5;
/// `y0` stands for the first and `yz` for the second.
constexpr std::int64_t shortest_y_gap = 4;
constexpr std::int64_t longest_y_gap = 39;

void append_gap(std::string& code, std::int64_t columns) {
    for (; columns > longest_y_gap; columns -= longest_y_gap) {
        code += "yz";
    }
    if (columns >= shortest_y_gap) {
        code += 'y';
        code += apgcode_digits[static_cast<std::size_t>(columns - shortest_y_gap)];
    } else if (columns > 0) {
        code += "0wx"[columns - 1];
    }
}

/// 0 unless the rule's states count down to death.
int top_dying_state(const Rule& rule) {
    return traits_of(rule).higher_states == HigherStates::dying ? rule.states() - 1 : 0;
}

/// With more states there is a code for each bit of this value.
int apgcode_value(int top_state, int state) {
    return top_state != 0 && state > 1 ? (4 * (top_state - state)) + 2 : state;
}

constexpr unsigned band_shift = 32;

/// A key has a cell's band, from `band_shift` on, then its column, then its bit in that column.
std::string spell_plane(std::vector<std::uint64_t>& keys) {
    std::ranges::sort(keys);

    std::string code;
    std::uint64_t band = 0;
    std::int64_t next_x = 0;
    for (auto key = keys.begin(); key != keys.end();) {
        for (; band < *key >> band_shift; ++band) {
            code += 'z';
            next_x = 0;
        }
        const std::int64_t x = static_cast<std::uint32_t>(*key) >> band_rows;
        append_gap(code, x - std::exchange(next_x, x + 1));
        const std::uint64_t column = *key >> band_rows;
        std::size_t digit = 0;
        for (; key != keys.end() && *key >> band_rows == column; ++key) {
            digit |= *key & low_bits(band_rows);
        }
        code += apgcode_digits[digit];
    }
    return keys.empty() ? "0" : code;
}

/// Census labels for things that have no apgcode, such as `yl144_1_16_...` or `ov_s320`.
bool is_census_label(std::string_view word) {
    return word.starts_with("ov_") || word.starts_with("zz_") || word == "PATHOLOGICAL" ||
           (word.starts_with("yl") && word.size() > 2 && scan::digit(word[2]));
}

} // namespace

bool has_apgcode_prefix(std::string_view text) {
    return (scan::take_prefix(text, "xs") || scan::take_prefix(text, "xp") ||
            scan::take_prefix(text, "xq")) &&
           !scan::take_while(text, scan::digit).empty() && text.starts_with('_');
}

Cells decode_apgcode(std::string_view code, const Rule& rule) {
    const auto refuse = [&](std::string_view why) {
        return Error(fmt::format("{} is no apgcode: {}", quoted_excerpt(code), why));
    };
    if (!has_apgcode_prefix(code)) {
        throw refuse(is_census_label(code) ? "it is a census label, which holds no cells"
                                           : "it should read like xs4_33, xp2_7 or xq4_153");
    }
    const std::size_t underscore = code.find('_');
    std::string_view rest = code.substr(underscore + 1);
    const auto take_digit = [&] {
        const std::size_t value = apgcode_digits.find(scan::folded(scan::first(rest)));
        if (value == scan::npos) {
            throw refuse(rest.empty() ? "it is cut off" : "only letters and digits follow the _");
        }
        rest.remove_prefix(1);
        return static_cast<std::int64_t>(value);
    };
    std::vector<Cells> planes;
    CellsBuilder builder;
    std::int64_t x = 0;
    std::int64_t top = 0;
    do {
        if (constexpr std::size_t most_planes = 10; scan::take_char(rest, '_')) {
            if (rule.states() == 2 || planes.size() + 1 == most_planes) {
                throw refuse(
                    "it has more states than the rule; give its own with the `rule` option");
            }
            planes.push_back(std::exchange(builder, CellsBuilder()).build());
            x = top = 0;
        }
        const char symbol = scan::folded(scan::first(rest));
        const std::int64_t column = take_digit();
        if (symbol == 'z') {
            x = 0;
            top += band_rows;
        } else if (symbol == 'y') {
            x += shortest_y_gap + take_digit();
        } else if (symbol == 'w' || symbol == 'x') {
            x += symbol == 'w' ? 2 : 3;
        } else {
            for (std::int64_t row = 0; row < band_rows; ++row) {
                if ((column >> row) % 2 == 1) {
                    builder.add_word(x, top + row, 1);
                }
            }
            ++x;
        }
    } while (!rest.empty());

    planes.push_back(std::move(builder).build());
    const Cells spelled = Cells::from_planes(std::move(planes));
    Cells cells = spelled.has_states() ? Cells() : spelled;
    for (int state = 1; spelled.has_states() && state < rule.states(); ++state) {
        cells =
            cells |
            with_state(cells_in_state(spelled, apgcode_value(top_dying_state(rule), state)), state);
    }
    if (cells.population() != spelled.population()) {
        throw refuse("it has a state that the rule lacks; give its own with the `rule` option");
    }
    const std::string_view number = code.substr(2, underscore - 2);
    if (scan::begins(code, "xs") && cells.population() != scan::to_int64(number).value_or(-1)) {
        throw refuse(fmt::format("it has {} live cells, not the number after xs",
                                 cells.population().to_string()));
    }
    const auto box = cells.bounds();
    return box ? cells.translated(-box->x, -box->y) : cells;
}

std::string encode_apgcode_body(const Shape& shape, Isometry turn, const Rule& rule) {
    Point corner = shape.empty() ? Point{} : turn(shape.front());
    for (const Point cell : shape) {
        corner = {std::min(corner.x, turn(cell).x), std::min(corner.y, turn(cell).y)};
    }
    std::vector<std::vector<std::uint64_t>> planes(1);
    planes[0].reserve(shape.size());
    const int top_state = top_dying_state(rule);
    for (const ShapeCell& cell : shape) {
        const Point place = turn(cell) - corner;
        const auto x = static_cast<std::uint64_t>(place.x);
        const auto y = static_cast<std::uint64_t>(place.y);
        for (unsigned bits = apgcode_value(top_state, cell.state); bits != 0; bits &= bits - 1) {
            planes.resize(std::max<std::size_t>(planes.size(), std::bit_width(bits)));
            planes[std::countr_zero(bits)].push_back(((y / band_rows) << band_shift) |
                                                     (x << band_rows) | (1U << (y % band_rows)));
        }
    }
    std::string code;
    for (std::vector<std::uint64_t>& keys : planes) {
        code += (code.empty() ? "" : "_") + spell_plane(keys);
    }
    return code;
}

void find_apgcodes(std::string_view text, int /*states*/, const PassageVisitor& visit) {
    while (!(text = scan::trim_left(text)).empty()) {
        const std::string_view line = scan::trim_right(scan::take_line(text));
        const std::string_view word = scan::first_word(line);
        if (has_apgcode_prefix(word) || is_census_label(word)) {
            visit({Format::apgcode, line, line.substr(0, 0)});
        } else if (line[0] != '#') {
            return;
        }
    }
}

Loaded read_apgcode(const Document& document, const Passage& passage) {
    const std::string_view code = scan::trim(passage.text);
    Pattern pattern;
    const StatedRule stated = read_stated_rule(document, passage.rule);
    pattern.set_rule(document.options().rule.value_or(stated.rule));
    PatternAccess::set_cells(
        pattern, document.at(code, [&] { return decode_apgcode(code, pattern.rule()); }));
    return {.pattern = std::move(pattern), .names_rule = stated.is_named};
}

} // namespace vivace::detail
