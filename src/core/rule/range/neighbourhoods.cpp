#include <cstdlib>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/range/range.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view upper_hex_digits = "0123456789ABCDEF";
constexpr std::string_view shape_letters = "MNC2BD3+X*#HALG";

int weight_in_shape(char shape, int r, int x, int y) {
    const int across = std::abs(x);
    const int down = std::abs(y);
    const auto where = [](bool inside) { return inside ? 1 : 0; };
    switch (shape) {
    case 'N':
        return where(across + down <= r);
    case 'C':
        return where((x * x) + (y * y) <= (r * r) + r);
    case '2':
        return where((x * x) + (y * y) <= r * r);
    case 'B':
        return where((x + y) % 2 != 0);
    case 'D':
        return where((x + y) % 2 == 0);
    case '3':
        return where((x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0));
    case '+':
        return where(x == 0 || y == 0);
    case 'X':
        return where(across == down);
    case '*':
        return where(x == 0 || y == 0 || across == down);
    case '#':
        return where(across == 1 || down == 1);
    case 'H':
        return where(std::abs(x - y) <= r);
    case 'A':
        return where(x == 0 || y == 0 || x == y);
    case 'L':
        return where(across <= (2 * r) - down + (y < 0 ? 1 : 0));
    case 'G':
        return (r + 1 - across) * (r + 1 - down);
    default:
        return 1;
    }
}

void draw_shape(RangeRule& rule, char shape) {
    const int range = rule.reach_y;
    if (const int most = shape == 'L' ? 250 : 50; scan::one_of(shape, "LG") && range > most) {
        throw Error(fmt::format("with N{} the range runs from 1 to {}", shape, most));
    }
    rule.triangular = shape == 'L';
    rule.reach_x = rule.triangular ? 2 * range : range;
    for (int y = -range; y <= range; ++y) {
        for (int x = -rule.reach_x; x <= rule.reach_x; ++x) {
            const bool counts = x != 0 || y != 0 || shape == 'G';
            rule.weights.push_back(counts ? weight_in_shape(shape, range, x, y) : 0);
        }
    }
}

std::vector<std::uint8_t> take_hex_digits(std::string_view& text) {
    std::vector<std::uint8_t> digits;
    while (scan::one_of(scan::first(text), upper_hex_digits)) {
        digits.push_back(upper_hex_digits.find(scan::take(text, 1)));
    }
    return digits;
}

void read_custom_cells(RangeRule& rule, const std::vector<std::uint8_t>& digits) {
    const int range = rule.reach_y;
    if (std::ssize(digits) != std::int64_t{range} * (range + 1)) {
        throw Error(fmt::format("at range {}, N@ takes {} hex digits, but has {}", range,
                                range * (range + 1), digits.size()));
    }
    for (const unsigned digit : digits) {
        for (const unsigned bit : {8U, 4U, 2U, 1U}) {
            rule.weights.push_back((digit & bit) != 0 ? 1 : 0);
        }
    }
    rule.weights.insert(rule.weights.begin() + (std::ssize(rule.weights) / 2), 0);
}

void read_cell_weights(RangeRule& rule, const std::vector<std::uint8_t>& digits) {
    const std::size_t side = (2 * rule.reach_y) + 1;
    const std::size_t cells = side * side;
    if (digits.size() != cells && digits.size() != 2 * cells) {
        throw Error(fmt::format("at range {}, NW takes {} or {} hex digits, but has {}",
                                rule.reach_y, cells, 2 * cells, digits.size()));
    }
    const std::size_t each = digits.size() / cells;
    for (std::size_t at = 0; at < digits.size(); at += each) {
        const int high = digits[at] % 8;
        const int size = each == 1 ? high : (16 * high) + digits[at + 1];
        rule.weights.push_back(digits[at] >= 8 ? -size : size);
    }
}

void take_state_weights(RangeRule& rule, std::string_view& text) {
    rule.state_weights = take_hex_digits(text);
    if (std::ssize(rule.state_weights) != rule.states) {
        throw Error(fmt::format("it needs one weight for each of its {} states, but has {}",
                                rule.states, rule.state_weights.size()));
    }
    if (rule.state_weights[0] != 0) {
        throw Error("state 0 must weigh 0, since it fills all space");
    }
}

} // namespace

RangeRule read_range_neighbourhood(std::string_view code, int range, int states, bool middle) {
    RangeRule rule;
    rule.states = states;
    rule.reach_x = rule.reach_y = range;
    rule.state_weights.resize(states);
    rule.state_weights[1] = 1;
    const char shape = scan::first(scan::take(code, 1));
    if (shape == '@' || shape == 'W') {
        (shape == '@' ? read_custom_cells : read_cell_weights)(rule, take_hex_digits(code));
        const auto take_lattice = [&] {
            rule.triangular = scan::take_char(code, 'L') || rule.triangular;
            scan::take_char(code, 'H');
        };
        take_lattice();
        if (shape == 'W' && !code.starts_with(",P") && scan::take_char(code, ',')) {
            take_state_weights(rule, code);
            take_lattice();
        }
    } else if (shape == 'F') {
        refuse_lifeviewer_family("a corner-and-edge (NF)");
    } else if (scan::one_of(shape, shape_letters)) {
        draw_shape(rule, shape);
    } else {
        throw Error(fmt::format("its N must be followed by one of {}@W", shape_letters));
    }
    if (code.starts_with(",P")) {
        refuse_lifeviewer_family("a probabilistic");
    }
    if (!code.empty()) {
        throw Error(fmt::format("{} cannot follow its neighbourhood", quoted_excerpt(code)));
    }
    rule.weights[rule.weights.size() / 2] += middle && shape != 'W' ? 1 : 0;
    return rule;
}

} // namespace vivace::detail
