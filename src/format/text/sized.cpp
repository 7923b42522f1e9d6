/// Finds boards that each stand under their size, as a programming judge's input has them. The size
/// says where each ends, so they may differ in width, and a narrow one is no list of positions.

#include <optional>
#include <utility>
#include <vector>

#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/text/framing.hpp"

namespace vivace::detail {
namespace {

std::string_view take_filled_line(std::string_view& text) {
    text = scan::trim_left(text);
    return scan::trim_right(scan::take_line(text));
}

/// 0 unless `line` is a row of cells.
std::int64_t cells_on(std::string_view line) {
    return line.find_first_not_of("01.-_Oo*Xx#@ \t,") != scan::npos
               ? 0
               : std::ranges::count_if(line, [](char c) { return !scan::one_of(c, " \t,"); });
}

/// Takes a size and its rows, if that is what `text` starts with.
std::optional<Format> take_sized_board(std::string_view& text, int states) {
    std::string_view rest = text;
    const std::string_view size_line = take_filled_line(rest);
    std::vector<std::int64_t> size = numbers_on(size_line);
    std::string_view row = take_filled_line(rest);
    if (size.size() == 1 && scan::all_digits(row) && cells_on(row) == 0) {
        size.push_back(scan::to_int64(row).value_or(0));
        row = take_filled_line(rest);
    }
    const std::int64_t width = cells_on(row);
    if (size.empty() || width == 0 || cells_on(size_line) == width ||
        (std::ssize(size) == width && std::ranges::max(size) < states) ||
        (size.size() > 1 && size[0] != width && size[1] != width)) {
        return std::nullopt;
    }
    bool is_picture = row.find_first_not_of("01 \t,") != scan::npos;
    for (auto left = size.size() > 1 && size[0] == width ? size[1] : size[0]; left > 1; --left) {
        row = take_filled_line(rest);
        if (cells_on(row) != width) {
            return std::nullopt;
        }
        is_picture = is_picture || row.find_first_not_of("01 \t,") != scan::npos;
    }
    text = rest;
    return is_picture ? Format::cells : Format::csv;
}

} // namespace

void find_sized_boards(std::string_view text, int states, const PassageVisitor& visit) {
    std::vector<Passage> boards;
    // A count may come first, a number of steps after each board, and `0 0` last.
    bool after_numbers = false;
    for (std::string_view rest = text; !(rest = scan::trim_left(rest)).empty();) {
        const std::string_view start = boards.empty() ? text : rest;
        if (const auto format = take_sized_board(rest, states)) {
            if (!boards.empty()) {
                boards.back().text = scan::between(boards.back().text, start);
            }
            boards.push_back({*format, start, start.substr(0, 0)});
            after_numbers = false;
        } else if (numbers_on(take_filled_line(rest)).empty() ||
                   (std::exchange(after_numbers, true) && !scan::trim_left(rest).empty())) {
            return;
        }
    }
    if (boards.size() > 1) {
        std::ranges::for_each(boards, visit);
    }
}

} // namespace vivace::detail
