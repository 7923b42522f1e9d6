/// What JSON and CSV share: the spellings of a cell, and rows that must all be as long.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <vivace/pattern.hpp>

#include "format/formats.hpp"
#include "format/text/golly.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

/// The values between `alive` and `other_number` are the higher states.
enum class CellValue : std::uint16_t { dead, alive, other_number = 256, not_a_number };

constexpr bool is_cell(CellValue value, int states = 2) {
    return static_cast<int>(value) < states;
}

/// Under two states a live cell is 1 or, as in an image, 255, but the same all through an array.
class LiveValue {
public:
    /// Whether `value` is 0 or that of live cells, which the first one settles. Its lowest bit is
    /// then the cell.
    bool allows(std::uint64_t value) {
        if (value_ == 0 && (value == 1 || value == 255)) {
            value_ = value;
        }
        return value == (value & 1U) * value_; // With no branch on which.
    }
    bool is_255() const { return value_ == 255; }
    /// The rest of a message that starts with the place and the value of a bad cell.
    std::string what_it_must_be(int states, bool could_be_state) const;
    /// Adds to `loaded` what a save would lose.
    void tell(Loaded& loaded) const;

private:
    std::uint64_t value_ = 0;
};

/// Takes `true`, `false` and every decimal spelling of exactly 0 to 255, such as `1.0e+00` or
/// `1,0`, with or without quotation marks. `01` is not among them, since it may be two cells.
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
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        throw has_two_columns ? Error(std::string(error.what()).append("; ").append(positions_hint))
                              : error;
    }
}

/// Gathers a board row by row.
class MatrixBuilder {
public:
    MatrixBuilder(const Document& document, Format format, StatedRule stated);

    /// `text`, a piece of the document, is the next cell.
    void add(std::string_view text);
    void end_row(std::string_view where);
    std::int64_t rows() const { return y_; }

    Loaded finish() &&;

private:
    [[noreturn]] void refuse_cell(std::string_view text) const;
    void flush();

    const Document& document_;
    Format format_;
    StatedRule stated_;
    LiveValue live_;
    StatesBuilder cells_;
    /// The last states of the row, which `cells_` does not have yet.
    std::array<std::uint8_t, 1024> pending_{};
    std::size_t pending_count_ = 0;
    std::int64_t width_ = 0;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0;
};

} // namespace vivace::detail
