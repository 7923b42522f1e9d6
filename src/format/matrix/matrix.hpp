/// What JSON and CSV share: the spellings of a cell, and rows that must all be as long.
#pragma once

#include <cstdint>
#include <string_view>

#include <vivace/pattern.hpp>

#include "format/formats.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

enum class CellValue : std::uint8_t { dead, alive, other_number, not_a_number };

constexpr bool is_cell(CellValue value) {
    return value == CellValue::dead || value == CellValue::alive;
}

/// Takes `true`, `false` and every decimal spelling of exactly 0 or 1, such as `1.0e+00` or `1,0`,
/// with or without quotation marks. `01` is not among them, since it may be two cells.
CellValue cell_value(std::string_view text);

/// Without the spaces and quotation marks around it.
std::string_view unquoted(std::string_view text);

constexpr std::string_view positions_hint =
    "if these are the x and y of live cells, set the `format` option to positions";

/// Runs `read`. Two columns of numbers may also be a list of positions, and an error then says so.
template <class Read>
Loaded with_hint_of_positions(bool has_two_columns, Read read) {
    try {
        return read();
    } catch (const MemoryError&) {
        throw;
    } catch (const Error& error) {
        throw has_two_columns ? Error(std::string(error.what()).append("; ").append(positions_hint))
                              : error;
    }
}

/// Gathers a board row by row.
class MatrixBuilder {
public:
    MatrixBuilder(const Document& document, Format format);

    /// `text`, a piece of the document, is the next cell.
    void add(std::string_view text);
    void end_row(std::string_view where);
    std::int64_t rows() const { return y_; }

    Loaded finish() &&;

private:
    [[noreturn]] void refuse_cell(std::string_view text) const;
    void flush_word();

    const Document& document_;
    Format format_;
    CellsBuilder builder_;
    std::int64_t width_ = 0;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
    Word word_ = 0;
};

} // namespace vivace::detail
