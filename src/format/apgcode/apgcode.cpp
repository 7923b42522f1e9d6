#include "format/apgcode/apgcode.hpp"

#include <bit>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/machine.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"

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

Cells decode_apgcode(std::string_view code, std::uint64_t memory) {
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
    CellsBuilder builder(resolve_memory(memory));
    std::int64_t x = 0;
    std::int64_t top = 0;
    do {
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

    const Cells cells = std::move(builder).build();
    const std::string_view number = code.substr(2, underscore - 2);
    if (scan::begins(code, "xs") && cells.population() != scan::to_int64(number).value_or(-1)) {
        throw refuse(fmt::format("it has {} live cells, not the number after xs",
                                 cells.population().to_string()));
    }
    const auto box = cells.bounds();
    return box ? cells.translated(-box->x, -box->y) : cells;
}

std::string encode_apgcode_body(const Bitmap& bitmap) {
    std::int64_t left = bitmap.width();
    std::int64_t top = bitmap.height();
    std::int64_t bottom = 0;
    for (std::int64_t y = 0; y < bitmap.height(); ++y) {
        const std::span<const Word> row = bitmap.row(y);
        const auto live = std::ranges::find_if(row, [](Word word) { return word != 0; });
        if (live != row.end()) {
            left = std::min(left, ((live - row.begin()) * word_bits) + std::countr_zero(*live));
            top = std::min(top, y);
            bottom = y + 1;
        }
    }
    std::string code;
    for (std::int64_t band = top; band < bottom; band += band_rows) {
        code += band == top ? "" : "z";
        std::int64_t gap = 0;
        for (std::int64_t x = left; x < bitmap.width(); ++x) {
            std::size_t column = 0;
            for (std::int64_t y = std::min(band + band_rows, bottom); y-- > band;) {
                column = (2 * column) + (bitmap.get(x, y) ? 1 : 0);
            }
            if (column == 0) {
                ++gap;
            } else {
                append_gap(code, std::exchange(gap, 0));
                code += apgcode_digits[column];
            }
        }
    }
    return code.empty() ? "0" : code;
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
    PatternAccess::set_cells(pattern, document.at(code, [&] {
        return decode_apgcode(code, document.options().memory);
    }));
    return {std::move(pattern)};
}

} // namespace vivace::detail
