/// A line of a table as fields.
#pragma once

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/matrix/matrix.hpp"

namespace vivace::detail {

/// In place of a separator: every character is a cell.
constexpr char no_separator = '\0';

/// The fields of a line, one by one, less the empty ones at its end.
class Fields {
public:
    Fields(std::string_view line, char separator) : rest_(line), separator_(separator) {
        const char empty_quoted[] = {separator, '"', '"'};
        while (!rest_.empty()) {
            if (scan::space(rest_.back()) || rest_.back() == separator) {
                rest_.remove_suffix(1);
            } else if (rest_.ends_with(std::string_view(empty_quoted, 3)) || rest_ == "\"\"") {
                rest_.remove_suffix(2);
            } else {
                break;
            }
        }
        if (separator == no_separator) {
            rest_ = unquoted(rest_);
        }
    }

    bool empty() const { return rest_.empty(); }

    std::string_view take() {
        if (separator_ == no_separator) {
            return scan::take(rest_, std::max<std::size_t>(utf8_length(rest_), 1));
        }
        if (separator_ == ' ') {
            return scan::take_word(rest_);
        }
        bool in_quotes = false;
        const std::string_view field = scan::take_while(rest_, [&](char c) {
            in_quotes = in_quotes != (c == '"');
            return in_quotes || c != separator_;
        });
        scan::take(rest_, 1);
        return field;
    }

private:
    std::string_view rest_;
    char separator_;
};

/// A field that is no slip for a cell, as `O`, `l`, `ture` and `NaN` would be.
bool is_word(std::string_view field);

/// What the fields of one line are, not counting the empty ones.
struct FieldTally {
    std::size_t fields = 0;
    std::size_t cells = 0;
    std::size_t numbers = 0; // With the cells.
    std::size_t words = 0;
    std::string_view first;
    bool all_alike = true;
    /// Whether they count up from 0 or 1, as the names that pandas gives to columns do.
    bool count_up = true;
    std::int64_t last_number = 0;
};

FieldTally tally_fields(std::string_view line, char separator, int states = 2);

} // namespace vivace::detail
