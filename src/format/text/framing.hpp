/// What people put around rows of cells, read once for matrices, pictures and lists of positions.
///
///     Generation 0:      a caption, which is skipped with a note
///     3 4                numbers: a size or a count, which is checked against the rows
///     .O..
///     ..OO               the rows, which are all that a format reads itself
///     O...
///     10                 numbers again: how many steps to run
///
/// A format says only what kind each line is. It calls a line that may be a mistyped row a row, so
/// that the slip gets an error and is never skipped. One text may hold several such frames.
#pragma once

#include <optional>

#include "format/text/document.hpp"

namespace vivace::detail {

/// The most lines of prose that may surround rows which have no header to vouch for them.
constexpr std::size_t most_prose_lines = 30;

enum class LineKind : std::uint8_t {
    blank,
    comment,
    caption,
    numbers,
    /// Below the rows these may be a row cut short, unless a size says that none is missing.
    numbers_or_row,
    row,
};

using LineClassifier = std::function<LineKind(std::string_view line, bool below_row)>;

/// The whole numbers that make up `line`, as in `4 3`, `4,3` or `4x3`; none if it is anything else.
std::vector<std::int64_t> numbers_on(std::string_view line);
/// Whether `line` is numbers that could be a size or a count.
bool could_be_size(std::string_view line);

/// Whether `text` is a list of quoted rows, such as `[".O", "O."]`.
bool is_quoted_rows(std::string_view text);
/// Visits each such list in `text`, or else all of it.
void for_each_text_of_rows(std::string_view text,
                           const std::function<void(std::string_view)>& visit);

/// The lines of a text, or the items of a list of quoted rows.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text), quoted_(is_quoted_rows(text)) {}

    std::optional<std::string_view> next();

private:
    std::string_view rest_;
    bool quoted_;
    std::uint64_t count_ = 0;
};

/// Visits the frames of `text`. A title or a size starts another; with `by_gaps`, so does any line
/// between blocks that all have as many rows, and more than one.
void find_frames(std::string_view text, Format format, const LineClassifier& kind_of, bool by_gaps,
                 const PassageVisitor& visit);

/// Leaves out the comments of Python or C++ within a list in brackets.
void leave_out_comments(const Document& document, std::string_view list);

/// The text of one board.
class Frame {
public:
    /// Fails if text stands between the rows.
    Frame(const Document& document, std::string_view text, LineClassifier kind_of);

    /// Numbers that are no framing come as rows.
    void for_each_line(const std::function<void(std::string_view, LineKind)>& visit) const;

    std::int64_t rows() const { return rows_; }
    /// The last caption above the rows, which may name the columns.
    std::string_view header() const { return header_; }
    /// How many rows have a blank line between them and the row above, and the first such line.
    std::int64_t gaps() const { return gaps_; }
    std::string_view first_gap() const { return first_gap_; }

    bool has_size() const { return !size_.empty(); }
    /// Whether the size can be that of so many rows, of at least so many cells.
    bool fits_size(std::int64_t height, std::int64_t least) const {
        return width_in_size(height, least, INT64_MAX).has_value();
    }
    /// The width that the size gives to `height` rows of `least` to `most` cells. Fails if it is
    /// not theirs.
    std::int64_t stated_width(std::int64_t height, std::int64_t least, std::int64_t most) const;
    /// Fails if a lone number above the rows is not `count`.
    void check_count(std::int64_t count) const;

    /// Says what was skipped. Call it once the rows have been read.
    void note_framing() const;

private:
    std::optional<std::int64_t> width_in_size(std::int64_t height, std::int64_t least,
                                              std::int64_t most) const;

    const Document& document_;
    std::string_view text_;
    LineClassifier kind_of_;
    std::vector<std::string_view> captions_;
    std::vector<std::int64_t> size_;
    std::string_view size_line_;
    std::string_view steps_line_;
    std::string_view header_;
    std::string_view first_gap_;
    std::int64_t gaps_ = 0;
    std::int64_t rows_ = 0;
};

} // namespace vivace::detail
