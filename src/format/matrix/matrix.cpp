#include "format/matrix/matrix.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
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
    // The digits from the first to the last that is not 0, and how many of all stand before the
    // point.
    std::string number = digits.substr(lead, digits.find_last_not_of('0') + 1 - lead);
    constexpr std::int64_t far = std::int64_t{1} << 62U;
    const std::int64_t length =
        std::ssize(whole) - static_cast<std::int64_t>(lead) + std::clamp(*exponent, -far, far);
    if (negative || length < std::ssize(number) || length > 3) {
        return CellValue::other_number;
    }
    number.resize(static_cast<std::size_t>(length), '0');
    return std::min(static_cast<CellValue>(*scan::to_int64(number)), CellValue::other_number);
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

void LiveValue::tell(Loaded& loaded) const {
    if (is_255()) {
        loaded.left_out.emplace_back("255 as the value of live cells");
    }
}

std::string LiveValue::what_it_must_be(int states, bool could_be_state) const {
    return fmt::format("but a cell must be 0 {} {}{}", states == 2 ? "or" : "to",
                       is_255() ? 255 : states - 1,
                       could_be_state ? "; for more states, set the `rule` option" : "");
}

MatrixBuilder::MatrixBuilder(const Document& document, Format format, StatedRule stated)
    : document_(document), format_(format), stated_(std::move(stated)), cells_(stated_.states) {}

void MatrixBuilder::add(std::string_view text) {
    const CellValue value = cell_value(text);
    if (stated_.states == 2 ? !live_.allows(static_cast<Word>(value))
                            : !is_cell(value, stated_.states)) {
        refuse_cell(text);
    }
    pending_[pending_count_] = static_cast<std::uint8_t>(value);
    ++x_;
    if (++pending_count_ == pending_.size()) {
        flush();
    }
}

void MatrixBuilder::refuse_cell(std::string_view text) const {
    const std::string_view value = unquoted(text);
    if (value == "..." || value == "..") {
        document_.fail(text, "the array was shortened with '...' when it was printed; write it "
                             "whole, with numpy.savetxt or print(array.tolist())");
    }
    document_.fail(text,
                   fmt::format("row {}, column {} is {}, {}", y_ + 1, x_ + 1,
                               value.empty() ? "empty" : quoted_excerpt(value),
                               live_.what_it_must_be(stated_.states,
                                                     cell_value(text) < CellValue::other_number)));
}

void MatrixBuilder::flush() {
    const auto states = std::span(pending_).first(std::exchange(pending_count_, 0));
    cells_.add_row(x_ - std::ssize(states), y_, states);
}

void MatrixBuilder::end_row(std::string_view where) {
    if (y_ > 0 && x_ != width_) {
        // In a table, the line already says which row it is.
        const std::string row = format_ == Format::csv ? "row" : fmt::format("row {}", y_ + 1);
        document_.fail(where, fmt::format("{} has {} cell{}, but row 1 has {}", row, x_,
                                          x_ == 1 ? "" : "s", width_));
    }
    flush();
    width_ = std::exchange(x_, 0);
    ++y_;
}

Loaded MatrixBuilder::finish() && {
    const std::string_view where = document_.text();
    if (stated_.grid.is_unbounded()) {
        stated_.grid = document_.at(where, [&] { return Grid(width_, y_); });
    }
    Loaded loaded = make_pattern(document_, where, stated_, std::move(cells_).build());
    live_.tell(loaded);
    return loaded;
}

void write_json(const Pattern& pattern, Sink& sink) {
    sink.write("[");
    write_text_rows(PatternAccess::cells(pattern), frame_of(pattern), {"01", true, "[", "]", ","},
                    sink);
    sink.write("]\n");
}

void write_csv(const Pattern& pattern, Sink& sink) {
    write_text_rows(PatternAccess::cells(pattern), frame_of(pattern), {"01", true, "", "\n", ""},
                    sink);
}

} // namespace vivace::detail
