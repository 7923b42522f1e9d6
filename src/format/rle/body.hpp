/// The body of an RLE pattern: items of an optional count and a tag.
///
/// In a soup, counts and tags alternate at random, and a branch on each would be mispredicted half
/// the time. So the common items (`b` and `o` with at most one digit) go through a loop with no
/// such branch: every character stores a whole run, a byte to a cell, and only a tag moves on past
/// it. All else goes through a plain, careful step. The bytes are packed into words in bulk.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "format/text/document.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

constexpr int states_per_prefix = 24;

/// What the letters of a body mean.
enum class RleDialect : std::uint8_t {
    /// `A` to `X` are states, and `p` to `y` before them add 24 each.
    golly,
    /// The prefixes are `a` to `j`, and a state that the rule lacks is 1.
    mcell,
};

class RleBody {
public:
    RleBody(const Document& document, RleDialect dialect, int states, Comments& comments);

    /// Reads on from where the last piece ended, up to a `!`. Returns the text after that.
    std::string_view read(std::string_view text);

    bool has_ended() const { return ended_; }
    /// Whether a count still waits for its tag.
    bool has_loose_count() const { return count_ != 0; }
    /// How many rows have been begun.
    std::int64_t rows() const { return y_ + (x_ > 0 ? 1 : 0); }
    /// The length of the longest row.
    std::int64_t columns() const { return std::max(columns_, x_); }
    /// The first letter, such as `x`, that stood in for `o`.
    std::string_view stand_in() const { return stand_in_; }

    /// The first cell of the body is at (0, 0).
    Cells finish() &&;

private:
    void read_common_items(std::string_view& text);
    void read_any_item(std::string_view& text);
    int take_state(std::string_view& text);
    int take_lettered_state(std::string_view& text);
    std::int64_t take_count(std::string_view where, std::int64_t position);
    /// Hands the pending cells to the builder.
    void move_to(std::int64_t x, std::int64_t y);

    const Document& document_;
    RleDialect dialect_;
    int states_;
    Comments& comments_;
    StatesBuilder builder_;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
    std::int64_t columns_ = 0;
    /// The states of the cells just left of `x_`. One step of `read` fills under half of it.
    std::array<std::uint8_t, 16'384> pending_;
    std::size_t pending_count_ = 0;
    std::uint64_t count_ = 0;
    bool ended_ = false;
    bool saw_lettered_state_ = false;
    std::string_view capital_b_;
    std::string_view stand_in_;
};

} // namespace vivace::detail
