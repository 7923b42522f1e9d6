#include "format/rle/body.hpp"

#include <array>
#include <cstring>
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

/// Packs up to 64 cells of a byte each; it reads on to a multiple of eight.
Word pack_cell_bytes(const char* bytes, std::size_t count) {
    Word word = 0;
    for (std::size_t done = 0; done < count; done += sizeof(Word)) {
        Word eight = 0;
        std::memcpy(&eight, bytes + done, sizeof(Word));
        word |= gather_low_bits(eight) << done;
    }
    return word & low_bits(static_cast<std::int64_t>(count));
}

constexpr bool is_state_letter(char c) {
    return 'A' <= c && c <= 'X';
}

} // namespace

RleBody::RleBody(const Document& document, RleDialect dialect, int states, Comments& comments)
    : document_(document), dialect_(dialect), states_(states), comments_(comments) {
    if (states > 2) {
        states_builder_.emplace(states);
    }
}

std::string_view RleBody::read(std::string_view text) {
    while (!text.empty() && !ended_) {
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
    constexpr std::size_t longest_run = 2 * sizeof(Word);
    std::array<char, batch * longest_run> cells;
    std::size_t size = 0;
    std::size_t used = 0;
    std::uint32_t length = 1;
    std::uint8_t place = between_items;
    for (const char c : text.substr(0, batch)) {
        const RleSymbol& symbol = rle_symbols[static_cast<unsigned char>(c)];
        if ((symbol.common_in & place) == 0) {
            break;
        }
        const std::array run = {symbol.fill, symbol.fill};
        std::memcpy(&cells[size], run.data(), longest_run);
        size += length & symbol.tag_mask;
        length = symbol.next_length;
        place = symbol.next_place;
        ++used;
    }
    text.remove_prefix(place == after_digit ? used - 1 : used);
    for (std::size_t done = 0; done < size; done += word_bits) {
        const std::size_t count = std::min<std::size_t>(size - done, word_bits);
        append(pack_cell_bytes(&cells[done], count), static_cast<std::int64_t>(count));
    }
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
        flush_word();
        y_ += take_count(where, y_);
        columns_ = columns();
        x_ = 0;
    } else if (scan::take_char(text, '!')) {
        ended_ = true;
    } else if (scan::take_char(text, '#')) {
        std::string_view comment = scan::take_line(text);
        const bool is_plain = scan::take_prefix(comment, "c");
        comments_.add(document_, comment, is_plain ? "" : "#");
    } else {
        const int state = take_state(text);
        advance(take_count(where, x_), state);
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
    if ((is_prefix && !has_capital) || c == 'X' || c == 'Y') {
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

void RleBody::advance(std::int64_t length, int state) {
    const bool alive = state != 0;
    if (states_builder_) {
        if (alive) {
            states_builder_->add_run(x_, y_, length, state);
        }
        x_ += length;
        return;
    }
    const std::int64_t offset = x_ % word_bits;
    const std::int64_t here = std::min(length, word_bits - offset);
    word_ |= alive ? low_bits(here) << offset : 0;
    if (offset + here < word_bits) {
        x_ += length;
        return;
    }
    flush_word();
    const std::int64_t tail = (length - here) % word_bits;
    if (const std::int64_t whole = length - here - tail; alive && whole > 0) {
        builder_.add_run(x_ + here, y_, whole);
    }
    word_ = alive ? low_bits(tail) : 0;
    x_ += length;
}

void RleBody::append(Word cells, std::int64_t count) {
    const std::int64_t offset = x_ % word_bits;
    word_ |= cells << offset;
    if (offset + count >= word_bits) {
        flush_word();
        word_ = cells >> 1U >> (word_bits - 1 - offset);
    }
    x_ += count;
}

void RleBody::flush_word() {
    if (word_ != 0) {
        builder_.add_word(x_ - (x_ % word_bits), y_, std::exchange(word_, 0));
    }
}

Cells RleBody::finish() && {
    // Beside `o` or `O`, `B` is a dead cell in capitals; beside `.` or `A` it is state 2.
    if (!capital_b_.empty() && saw_lettered_state_) {
        document_.fail(capital_b_, "state 2 (B) among the cells, but the rule has only two states; "
                                   "if these are marks, give the header 'rule = LifeHistory'");
    }
    flush_word();
    return states_builder_ ? std::move(*states_builder_).build() : std::move(builder_).build();
}

} // namespace vivace::detail
