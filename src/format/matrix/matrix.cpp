#include "format/matrix/matrix.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/text/golly.hpp"
#include "format/text/writing.hpp"

namespace vivace::detail {
namespace {

/// Works on the digits, so that no rounding can make 0.99999999999999999 a live cell.
CellValue decimal_cell_value(std::string_view text) {
    const bool negative = scan::take_char(text, '-');
    if (!negative) {
        scan::take_char(text, '+');
    }
    const std::string_view whole = scan::take_while(text, scan::digit);
    std::string_view fraction;
    if (scan::take_char(text, '.') || (text.size() > 1 && scan::take_char(text, ','))) {
        fraction = scan::take_while(text, scan::digit);
    }
    std::optional<std::int64_t> exponent = 0;
    if (scan::take_prefix(text, "e")) {
        exponent = scan::to_int64(std::exchange(text, {}));
    }
    if (!text.empty() || !exponent || (whole.empty() && fraction.empty())) {
        return CellValue::not_a_number;
    }
    if (whole.size() > 1 && whole[0] == '0') {
        return CellValue::other_number;
    }
    const std::string digits = std::string(whole).append(fraction);
    const std::size_t lead = digits.find_first_not_of('0');
    if (lead == scan::npos) {
        return CellValue::dead;
    }
    const std::int64_t exponent_of_one = static_cast<std::int64_t>(lead) + 1 - std::ssize(whole);
    const bool is_one = !negative && digits[lead] == '1' && digits.find_last_not_of('0') == lead &&
                        *exponent == exponent_of_one;
    return is_one ? CellValue::alive : CellValue::other_number;
}

} // namespace

std::string_view unquoted(std::string_view text) {
    text = scan::trim(text);
    if (text.size() >= 2 && text.front() == text.back() && scan::one_of(text.front(), "\"'")) {
        return scan::trim(text.substr(1, text.size() - 2));
    }
    return text;
}

CellValue cell_value(std::string_view text) {
    if (text.size() == 1 && (text[0] | 1) == '1') { // 0 or 1, with no branch on which.
        return text[0] == '1' ? CellValue::alive : CellValue::dead;
    }
    text = unquoted(text);
    if (scan::is(text, "true") || scan::is(text, "false")) {
        return scan::is(text, "true") ? CellValue::alive : CellValue::dead;
    }
    return decimal_cell_value(text);
}

MatrixBuilder::MatrixBuilder(const Document& document, Format format)
    : document_(document), format_(format), builder_(document.options().memory) {}

void MatrixBuilder::add(std::string_view text) {
    const CellValue value = cell_value(text);
    if (!is_cell(value)) {
        refuse_cell(text);
    }
    word_ |= (value == CellValue::alive ? Word{1} : 0) << (x_ % word_bits);
    if (++x_ % word_bits == 0) {
        flush_word();
    }
}

void MatrixBuilder::refuse_cell(std::string_view text) const {
    const std::string_view value = unquoted(text);
    if (value == "..." || value == "..") {
        document_.fail(text, "the array was shortened with '...' when it was printed; write it "
                             "whole, with numpy.savetxt or print(array.tolist())");
    }
    document_.fail(text, fmt::format("row {}, column {} is {}, but a cell must be 0 or 1", y_ + 1,
                                     x_ + 1, value.empty() ? "empty" : quoted_excerpt(value)));
}

void MatrixBuilder::flush_word() {
    if (word_ != 0) {
        builder_.add_word((x_ - 1) / word_bits * word_bits, y_, std::exchange(word_, 0));
    }
}

void MatrixBuilder::end_row(std::string_view where) {
    if (y_ > 0 && x_ != width_) {
        // In a table, the line already says which row it is.
        const std::string row = format_ == Format::csv ? "row" : fmt::format("row {}", y_ + 1);
        document_.fail(where, fmt::format("{} has {} cell{}, but row 1 has {}", row, x_,
                                          x_ == 1 ? "" : "s", width_));
    }
    flush_word();
    width_ = std::exchange(x_, 0);
    ++y_;
}

Loaded MatrixBuilder::finish() && {
    const std::string_view where = document_.text();
    const Grid grid = document_.at(where, [&] { return Grid(width_, y_); });
    return make_pattern(document_, where, {.grid = grid}, std::move(builder_).build());
}

void write_json(const Pattern& pattern, Sink& sink) {
    sink.write("[");
    write_text_rows(pattern, frame_of(pattern), {"01", true, "[", "]", ","}, sink);
    sink.write("]\n");
}

void write_csv(const Pattern& pattern, Sink& sink) {
    write_text_rows(pattern, frame_of(pattern), {"01", true, "", "\n", ""}, sink);
}

} // namespace vivace::detail
