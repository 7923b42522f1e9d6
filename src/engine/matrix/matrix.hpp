/// Boards in the caller's memory, whatever their type and layout, seen as rows to pack and unpack.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <vivace/step.hpp>

#include "engine/matrix/packing.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

class Matrix {
public:
    /// Throws `Error` on ragged rows.
    explicit Matrix(std::vector<std::vector<int>>& rows);
    /// Throws `Error` on a null pointer.
    explicit Matrix(const RawMatrix& raw);

    std::int64_t width() const { return static_cast<std::int64_t>(raw_.columns); }
    std::int64_t height() const { return static_cast<std::int64_t>(raw_.rows); }
    bool empty() const { return raw_.rows == 0 || raw_.columns == 0; }

    /// The matrix that lies `bytes` further on.
    Matrix moved(std::ptrdiff_t bytes) const;
    /// The same cells, mirrored and transposed in the way that gives `model` long rows which run
    /// forward through memory. Only a rule that counts neighbours cannot tell the difference.
    Matrix in_memory_order(const Matrix& model) const;
    /// The bytes from the first cell to past the last, if the cells fill them in reading order.
    std::optional<std::ptrdiff_t> contiguous_bytes() const;
    /// Of such a matrix, and others that follow it with no gap: all the cells as one row.
    Matrix as_one_row(std::size_t matrices) const;

    bool is_binary(std::int64_t y) const {
        return raw_.is_bool || packing_.is_binary(row(y), raw_.column_stride, raw_.columns);
    }
    void pack(std::int64_t y, Word* bits) const {
        packing_.pack(row(y), raw_.column_stride, raw_.columns, bits);
    }
    void unpack(std::int64_t y, const Word* bits) const {
        packing_.unpack(bits, row(y), raw_.column_stride, raw_.columns);
    }

    /// A byte for each cell of a row.
    void read_states(std::int64_t y, std::uint8_t* states) const;
    void write_states(std::int64_t y, const std::uint8_t* states) const;

    /// Whether every cell of the row is below `states`, and not negative.
    bool has_only(int states, std::int64_t y) const {
        return states == 2 || raw_.is_bool ? is_binary(y) : has_only_low_numbers(states, y);
    }
    /// Throws `Error` at the first cell that is not. The message starts with `prefix`, and numbers
    /// the rows from `first_row`.
    void check_cells(int states, std::string_view prefix = {}, std::int64_t first_row = 0) const;
    /// Throws `Error` unless the cells' type can hold that many states.
    void check_holds(int states) const;
    /// With the top-left one at (0, 0). They have been checked.
    Cells cells(int states) const;
    /// Takes the part of `cells` whose top-left cell is (x, y).
    void assign(const Cells& cells, const Integer& x = 0, const Integer& y = 0) const;

private:
    /// Short rows that adjoin are packed this many at once, since a call costs more than such a
    /// row.
    static constexpr std::int64_t rows_joined = 128;

    Matrix joined_rows(std::int64_t first, std::int64_t count) const;
    void pack_rows(std::int64_t first, Bitmap& rows) const;
    void unpack_rows(std::int64_t first, const Bitmap& rows) const;
    bool has_only_low_numbers(int states, std::int64_t y) const;
    std::byte* row(std::int64_t y) const {
        return vectors_ != nullptr ? reinterpret_cast<std::byte*>(vectors_[y].data())
                                   : static_cast<std::byte*>(raw_.data) + (y * raw_.row_stride);
    }

    RawMatrix raw_;
    std::vector<int>* vectors_ = nullptr;
    Packing packing_;
};

/// Matrices of one shape, each `stride` bytes after the one before.
struct Stack {
    static Stack of(const RawStack& raw);

    Matrix board(std::size_t index) const {
        return first.moved(stride * static_cast<std::ptrdiff_t>(index));
    }
    Stack part(std::size_t from, std::size_t boards) const { return {board(from), boards, stride}; }
    Stack moved(std::ptrdiff_t bytes) const { return {first.moved(bytes), count, stride}; }
    Stack in_memory_order(const Stack& model) const {
        return {first.in_memory_order(model.first), count, stride};
    }

    /// As `Matrix::check_cells`, naming the board too. These are the boards of `given` from
    /// `first_board` on, perhaps in an order that is quicker to read.
    void check_cells(int states, const Stack& given, std::size_t first_board = 0) const;
    /// All the cells in reading order, with no gaps. `bits` starts out zeroed for `pack`.
    void pack(std::span<Word> bits) const;
    void unpack(std::span<const Word> bits) const;
    /// Likewise with more states, as one row of cells from (0, 0).
    Cells pack_states(int states) const;
    void unpack_states(const Cells& cells) const;

    Matrix first;
    std::size_t count = 1;
    std::ptrdiff_t stride = 0;
};

/// Throws `Error` unless every cell has memory of its own.
void check_no_overlap(const RawStack& stack);

} // namespace vivace::detail
