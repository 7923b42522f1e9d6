/// Which characters a picture is drawn with, which can only be told from all of its lines.
///
/// The usual marks may be mixed. Any other is alive if it is the only one among dots. And `#`
/// starts a comment or is a cell, according to what the other rows are drawn with. Under a rule
/// with more states, digits are states.
#pragma once

#include "core/text/scan.hpp"
#include "format/text/framing.hpp"

namespace vivace::detail {

class PictureMarks {
public:
    PictureMarks(std::string_view text, int states);

    // Tables, since a branch on each cell of a soup would be mispredicted half the time.
    scan::CharacterSet live{"Oo*Xx#@"};
    scan::CharacterSet dead{".-_"};
    scan::CharacterSet belongs{"Oo*Xx#@.-_ \t"};

    LineKind kind_of(std::string_view line) const;
    bool is_usual() const { return is_usual_; }
    /// Whether the live marks are the digits 1 to 9, each a state.
    bool are_states() const { return are_states_; }
    /// Whether all rows are as long and some end in a dead cell, so that a blank line is no row.
    bool is_drawn_in_full() const { return in_full_; }

private:
    bool is_hash_comment(std::string_view line) const;

    bool is_usual_ = true;
    bool are_states_ = false;
    bool in_full_ = false;
    bool hash_is_comment_ = false;
    /// A lone `#` is a cell only between the comments above the rows and those below them.
    std::string_view between_comments_;
};

/// Whether `byte` is not the first of its character.
constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) >> 6U) == 2;
}

} // namespace vivace::detail
