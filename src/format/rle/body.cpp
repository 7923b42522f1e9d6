#include "format/rle/body.hpp"

#include <array>
#include <cstring>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t farthest_rle_cell = 1'000'000'000'000'000'000;

// Where in an item the loop without branches is.
constexpr std::uint8_t between_items = 1;
constexpr std::uint8_t after_digit = 2;

/// What that loop needs to know of a character.
struct RleSymbol {
    /// Eight cells in the state of a tag, a byte each.
    Word fill = 0;
    /// All ones for a tag.
    std::uint32_t tag_mask = 0;
    /// The length of the run if a tag comes next.
    std::uint8_t next_length = 0;
    std::uint8_t next_place = 0;
    /// The places in which the loop can take it.
    std::uint8_t common_in = 0;
};

constexpr std::array<RleSymbol, 256> rle_symbols = [] {
    std::array<RleSymbol, 256> symbols{};
    for (std::uint8_t digit = 1; digit <= 9; ++digit) {
        symbols['0' + digit] = {0, 0, digit, after_digit, between_items};
    }
    symbols['\n'] = {0, 0, 1, between_items, between_items};
    symbols['b'] = {0, ~0U, 1, between_items, between_items | after_digit};
    symbols['o'] = {0x0101010101010101, ~0U, 1, between_items, between_items | after_digit};
    return symbols;
}();

constexpr bool is_state_letter(char c) {
    return 'A' <= c && c <= 'X';
}

} // namespace

RleBody::RleBody(const Document& document, RleDialect dialect, int states, Comments& comments)
    : document_(document), dialect_(dialect), states_(states), comments_(comments),
      builder_(states) {}

std::string_view RleBody::read(std::string_view text) {
    while (!text.empty() && !ended_) {
        if (pending_count_ > pending_.size() / 2) {
            move_to(x_, y_);
        }
        if (dialect_ == RleDialect::golly && states_ == 2 && count_ == 0) {
            read_common_items(text);
        }
        if (!text.empty()) {
            read_any_item(text);
        }
    }
    return text;
}

void RleBody::read_common_items(std::string_view& text) {
    constexpr std::size_t batch = 1024;
    std::size_t size = pending_count_;
    std::size_t used = 0;
    std::uint32_t length = 1;
    std::uint8_t place = between_items;
    for (const char c : text.substr(0, batch)) {
        const RleSymbol& symbol = rle_symbols[static_cast<unsigned char>(c)];
        if ((symbol.common_in & place) == 0) {
            break;
        }
        const std::array run = {symbol.fill, symbol.fill};
        std::memcpy(&pending_[size], run.data(), sizeof run);
        size += length & symbol.tag_mask;
        length = symbol.next_length;
        place = symbol.next_place;
        ++used;
    }
    text.remove_prefix(place == after_digit ? used - 1 : used);
    x_ += static_cast<std::int64_t>(size - std::exchange(pending_count_, size));
}

void RleBody::read_any_item(std::string_view& text) {
    const std::string_view where = text;
    const char c = text[0];
    if (scan::space(c)) {
        scan::take_while(text, scan::space);
    } else if (scan::digit(c)) {
        count_ = (count_ * 10) + static_cast<std::uint64_t>(c - '0');
        text.remove_prefix(1);
        if (count_ == 0 && !scan::digit(scan::first(text))) {
            document_.fail(where, "a run count of 0, which programs read differently; remove it");
        }
        if (count_ > farthest_rle_cell) {
            document_.fail(where, "a run count above 10^18; the file is probably damaged");
        }
    } else if (scan::take_char(text, '$')) {
        columns_ = columns();
        move_to(0, y_ + take_count(where, y_));
    } else if (scan::take_char(text, '!')) {
        ended_ = true;
    } else if (scan::take_char(text, '#')) {
        std::string_view comment = scan::take_line(text);
        const bool is_plain = scan::take_prefix(comment, "c");
        comments_.add(document_, comment, is_plain ? "" : "#");
    } else {
        const int state = take_state(text);
        const std::int64_t length = take_count(where, x_);
        if (length <= word_bits) {
            std::fill_n(&pending_[pending_count_], word_bits, static_cast<std::uint8_t>(state));
            pending_count_ += static_cast<std::size_t>(length);
            x_ += length;
        } else {
            builder_.add_run(x_, y_, length, state);
            move_to(x_ + length, y_);
        }
    }
}

int RleBody::take_state(std::string_view& text) {
    const std::string_view where = text;
    const char c = text[0];
    const bool has_capital = text.size() > 1 && is_state_letter(text[1]);
    const bool is_mcell = dialect_ == RleDialect::mcell;
    const bool is_prefix = 'p' <= c && c <= 'y';
    if ((is_mcell || states_ > 2) &&
        (is_state_letter(c) || (has_capital && (is_mcell ? 'a' <= c && c <= 'j' : is_prefix)))) {
        return take_lettered_state(text);
    }
    text.remove_prefix(1);
    if (c == 'b' || c == 'o') {
        return c == 'o' ? 1 : 0;
    }
    if (c == '.' || c == 'A') {
        saw_lettered_state_ = true;
        return c == 'A' ? 1 : 0;
    }
    if (c == 'B' || c == 'O') {
        capital_b_ = c == 'B' && capital_b_.empty() ? where : capital_b_;
        return c == 'O' ? 1 : 0;
    }
    if ((is_prefix && !has_capital) || c == 'z' || c == 'X' || c == 'Y') {
        stand_in_ = stand_in_.empty() ? where.substr(0, 1) : stand_in_;
        return 1;
    }
    const bool starts_word = scan::letter(scan::first(text)) && !has_capital;
    document_.fail_unexpected(
        where, (is_state_letter(c) || is_prefix) && !starts_word
                   ? "among the cells: the rule has only two states"
                   : "among the cells, which are counts, b, o and $ up to a final '!'");
}

int RleBody::take_lettered_state(std::string_view& text) {
    const std::string_view where = text;
    const char first_prefix = dialect_ == RleDialect::mcell ? 'a' : 'p';
    const int prefix = is_state_letter(text[0]) ? 0 : scan::take(text, 1)[0] - first_prefix + 1;
    const int state = (prefix * states_per_prefix) + (scan::take(text, 1)[0] - 'A' + 1);
    if (state >= states_ && dialect_ != RleDialect::mcell) {
        document_.fail(where, fmt::format("a cell has state {} ({}), which the rule does not have",
                                          state, scan::between(where, text)));
    }
    return state < states_ ? state : 1;
}

std::int64_t RleBody::take_count(std::string_view where, std::int64_t position) {
    const auto count = std::max<std::int64_t>(static_cast<std::int64_t>(count_), 1);
    count_ = 0;
    if (count > farthest_rle_cell - position) {
        document_.fail(where,
                       "the pattern is over 10^18 cells across; the file is probably damaged");
    }
    return count;
}

void RleBody::move_to(std::int64_t x, std::int64_t y) {
    const auto states = std::span(pending_).first(pending_count_);
    builder_.add_row(x_ - std::ssize(states), y_, states);
    // A long row goes on from the start of a word, which the builder takes more quickly.
    pending_count_ = x == x_ ? static_cast<std::size_t>(x % word_bits) : 0;
    std::fill_n(pending_.begin(), word_bits, 0);
    x_ = x;
    y_ = y;
}

Cells RleBody::finish() && {
    // Beside `o` or `O`, `B` is a dead cell in capitals; beside `.` or `A` it is state 2.
    if (!capital_b_.empty() && saw_lettered_state_) {
        document_.fail(capital_b_, "state 2 (B) among the cells, but the rule has only two states; "
                                   "if these are marks, give the header 'rule = LifeHistory'");
    }
    move_to(x_, y_);
    return std::move(builder_).build();
}

} // namespace vivace::detail
