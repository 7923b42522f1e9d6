/// The notations that spell a truth table outright: MAP and Wolfram numbers.
#include <array>
#include <span>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/notation.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view map_alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr unsigned bits_per_map_character = 6;

/// The cells that make up a MAP entry's number, from its highest bit.
std::span<const unsigned> map_cells(std::size_t characters, HexagonalMapOrder order) {
    using namespace compass;
    static constexpr std::array all = {nw, n, ne, w, centre, e, sw, s, se};
    static constexpr std::array cross = {n, w, centre, e, s};
    static constexpr std::array hexagon = {s, se, w, centre, e, nw, n};
    static constexpr std::array generations_hexagon = {nw, n, w, centre, e, s, se};
    switch (characters) {
    case 86:
        return all;
    case 22:
        return order == HexagonalMapOrder::two_state ? hexagon : generations_hexagon;
    case 6:
        return cross;
    default:
        throw Error(fmt::format("MAP takes 86, 22 or 6 characters, but has {}", characters));
    }
}

unsigned map_entry(unsigned index, std::span<const unsigned> cells) {
    unsigned entry = 0;
    for (const unsigned cell : cells) {
        entry = (2 * entry) + ((index & cell) != 0 ? 1 : 0);
    }
    return entry;
}

/// An entry's bit within its character.
unsigned map_bit(unsigned entry) {
    return 0b100000U >> (entry % bits_per_map_character);
}

/// NW, N and NE are the top three bits of an index, and choose a bit of a Wolfram number.
constexpr unsigned upper_row_shift = 6;

RuleTable wolfram_table(unsigned number) {
    RuleTable table;
    for (unsigned index = 0; index < table.size(); ++index) {
        table[index] =
            (index & compass::centre) != 0 || ((number >> (index >> upper_row_shift)) & 1U) != 0;
    }
    return table;
}

} // namespace

RuleTable read_map(std::string_view code, HexagonalMapOrder order) {
    if (code.ends_with("==")) {
        code.remove_suffix(2);
    }
    if (const auto bad = code.find_first_not_of(map_alphabet); bad != std::string_view::npos) {
        throw Error(fmt::format("MAP takes letters, digits, + and /, but has {}",
                                quoted_excerpt(code.substr(bad, 1))));
    }
    const std::span<const unsigned> cells = map_cells(code.size(), order);
    RuleTable table;
    for (unsigned index = 0; index < table.size(); ++index) {
        const unsigned entry = map_entry(index, cells);
        const std::size_t value = map_alphabet.find(code[entry / bits_per_map_character]);
        table[index] = (value & map_bit(entry)) != 0;
    }
    return table;
}

std::string write_map(const RuleTable& table, unsigned neighbours) {
    const std::size_t characters = neighbours == compass::von_neumann ? 6
                                   : neighbours == compass::hexagonal ? 22
                                                                      : 86;
    const std::span<const unsigned> cells = map_cells(characters, HexagonalMapOrder::generations);
    std::string code(characters, 0);
    for (unsigned index = 0; index < table.size(); ++index) {
        const unsigned entry = map_entry(index, cells);
        code[entry / bits_per_map_character] |= table[index] ? map_bit(entry) : 0;
    }
    for (char& value : code) {
        value = map_alphabet[value];
    }
    return "MAP" + code;
}

RuleTable read_wolfram(std::string_view number) {
    const std::int64_t value = scan::to_int64(number).value_or(-1);
    if (value > 254 || value % 2 != 0) {
        throw Error(
            "a Wolfram rule takes an even number from 0 to 254; only LifeViewer runs the odd ones");
    }
    return wolfram_table(value);
}

std::optional<std::string> write_wolfram(const RuleTable& table) {
    unsigned number = 0;
    for (unsigned row = 1; row < 8; ++row) {
        number |= table[row << upper_row_shift] ? 1U << row : 0;
    }
    if (wolfram_table(number) != table) {
        return std::nullopt;
    }
    return fmt::format("W{}", number);
}

} // namespace vivace::detail
