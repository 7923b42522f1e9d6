#include "engine/matrix/matrix.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "pattern/packed/thin_patch.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

Integer value_of_cell(const std::byte* cell, const RawMatrix& raw) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, cell, raw.cell_size);
    const Integer value = bits;
    const std::uint64_t width = 8 * raw.cell_size;
    return raw.is_signed && value.bit(width - 1) ? value - Integer::power_of_two(width) : value;
}

/// Calls `visit(x, cell)` on a copy of each cell of a row, as an unsigned number of the same size.
/// If `is_changed`, the copies are written back.
template <bool is_changed, class Visit>
void for_each_cell(std::byte* row, const RawMatrix& raw, const Visit& visit) {
    const auto visit_as = [&]<class Cell>(Cell cell) {
        const std::ptrdiff_t stride = raw.column_stride;
        for (std::size_t x = 0, end = raw.columns; x < end; ++x) {
            std::byte* const place = row + (stride * static_cast<std::ptrdiff_t>(x));
            std::memcpy(&cell, place, sizeof cell);
            visit(x, cell);
            if constexpr (is_changed) {
                std::memcpy(place, &cell, sizeof cell);
            }
        }
    };
    switch (raw.cell_size) {
    case 1:
        return visit_as(std::uint8_t{});
    case 2:
        return visit_as(std::uint16_t{});
    case 4:
        return visit_as(std::uint32_t{});
    default:
        return visit_as(std::uint64_t{});
    }
}

bool is_row_of_bytes(const RawMatrix& raw) {
    return raw.cell_size == 1 && raw.column_stride == 1;
}

int most_states_in(const RawMatrix& raw) {
    return raw.is_bool ? 2 : raw.is_signed && raw.cell_size == 1 ? 128 : 256;
}

/// Calls `visit(matrix, y)` on rows that hold the stack's cells in reading order. They are as long
/// as the layout allows, since a call costs more than packing a short row.
template <class Visit>
void for_each_long_row(const Stack& stack, const Visit& visit) {
    const std::optional<std::ptrdiff_t> bytes = stack.first.contiguous_bytes();
    if (bytes == stack.stride) {
        visit(stack.first.as_one_row(stack.count), 0);
        return;
    }
    const Stack rows{bytes ? stack.first.as_one_row(1) : stack.first, stack.count, stack.stride};
    for (std::size_t index = 0; index < rows.count; ++index) {
        const Matrix board = rows.board(index);
        for (std::int64_t y = 0; y < board.height(); ++y) {
            visit(board, y);
        }
    }
}

} // namespace

void check_no_overlap(const RawStack& stack) {
    const RawMatrix& raw = stack.first;
    if (stack.count == 0 || raw.rows == 0 || raw.columns == 0) {
        return;
    }
    using Dimension = std::pair<std::size_t, std::size_t>; // Its stride, and its size.
    std::array dimensions = {Dimension{std::abs(stack.board_stride), stack.count},
                             Dimension{std::abs(raw.row_stride), raw.rows},
                             Dimension{std::abs(raw.column_stride), raw.columns}};
    std::ranges::sort(dimensions);
    std::size_t covered = raw.cell_size;
    for (const auto& [stride, size] : dimensions) {
        if (size > 1 && stride < covered) {
            throw Error("the board's strides make its cells overlap in memory, so it cannot be "
                        "updated in place; step a copy");
        }
        covered += stride * (size - 1);
    }
}

Matrix::Matrix(std::vector<std::vector<int>>& rows)
    : raw_{nullptr,     rows.size(), rows.empty() ? 0 : rows[0].size(), 0, sizeof(int),
           sizeof(int), true},
      vectors_(rows.data()), packing_(packing_for(sizeof(int))) {
    for (std::size_t y = 1; y < rows.size(); ++y) {
        if (rows[y].size() != raw_.columns) {
            throw Error(
                fmt::format("row {} (board[{}]) has {} cells, but row 1 has {}; they differ "
                            "from column {}, and all rows must be equally long",
                            y + 1, y, rows[y].size(), raw_.columns,
                            std::min(rows[y].size(), raw_.columns) + 1));
        }
    }
}

Matrix::Matrix(const RawMatrix& raw) : raw_(raw), packing_(packing_for(raw.cell_size)) {
    if (raw.data == nullptr && !empty()) {
        throw Error("the board has rows and columns, but its data pointer is null");
    }
}

Matrix Matrix::moved(std::ptrdiff_t bytes) const {
    Matrix other = *this;
    other.raw_.data = static_cast<std::byte*>(raw_.data) + bytes;
    return other;
}

Matrix Matrix::in_memory_order(const Matrix& model) const {
    if (vectors_ != nullptr || model.vectors_ != nullptr) {
        return *this;
    }
    // Rows this short cost more than the strided reading of columns.
    constexpr std::int64_t short_row = 8;
    const auto is_few = [](std::int64_t side, std::int64_t other) {
        return side <= short_row && is_thin(side, other);
    };
    const RawMatrix& lead = model.raw_;
    const bool swaps =
        is_few(width(), height()) ||
        (std::abs(lead.row_stride) < std::abs(lead.column_stride) && !is_few(height(), width()));
    Matrix turned = *this;
    RawMatrix& raw = turned.raw_;
    if (swaps) {
        std::swap(raw.rows, raw.columns);
        std::swap(raw.row_stride, raw.column_stride);
    }
    if ((swaps ? lead.row_stride : lead.column_stride) < 0) {
        raw.data = turned.row(0) + (raw.column_stride * (turned.width() - 1));
        raw.column_stride = -raw.column_stride;
    }
    return turned;
}

std::optional<std::ptrdiff_t> Matrix::contiguous_bytes() const {
    const auto cell = static_cast<std::ptrdiff_t>(raw_.cell_size);
    if (vectors_ != nullptr || raw_.column_stride != cell || raw_.row_stride != cell * width()) {
        return std::nullopt;
    }
    return raw_.row_stride * height();
}

Matrix Matrix::as_one_row(std::size_t matrices) const {
    Matrix flat = *this;
    flat.raw_.columns *= std::exchange(flat.raw_.rows, 1) * matrices;
    return flat;
}

void Matrix::read_states(std::int64_t y, std::uint8_t* states) const {
    if (raw_.is_bool) {
        for_each_cell<false>(row(y), raw_,
                             [=](std::size_t x, auto cell) { states[x] = cell != 0; });
    } else if (is_row_of_bytes(raw_)) {
        std::memcpy(states, row(y), raw_.columns);
    } else {
        for_each_cell<false>(row(y), raw_, [=](std::size_t x, auto cell) { states[x] = cell; });
    }
}

void Matrix::write_states(std::int64_t y, const std::uint8_t* states) const {
    if (is_row_of_bytes(raw_)) {
        std::memcpy(row(y), states, raw_.columns);
    } else {
        for_each_cell<true>(row(y), raw_, [=](std::size_t x, auto& cell) { cell = states[x]; });
    }
}

bool Matrix::has_only_low_numbers(int states, std::int64_t y) const {
    std::uint64_t highest = 0;
    for_each_cell<false>(row(y), raw_, [&](std::size_t /*x*/, std::uint64_t cell) {
        highest = std::max(highest, cell);
    });
    return std::cmp_less(highest, std::min(states, most_states_in(raw_)));
}

void Matrix::check_cells(int states, std::string_view prefix, std::int64_t first_row) const {
    for (std::int64_t y = 0; y < height(); ++y) {
        for (std::int64_t x = has_only(states, y) ? width() : 0; x < width(); ++x) {
            const Integer value = value_of_cell(row(y) + (x * raw_.column_stride), raw_);
            if (value < 0 || value >= states) {
                throw Error(fmt::format(
                    "{}row {}, column {} (board[{}][{}]) holds {}, but a cell must be {}", prefix,
                    first_row + y + 1, x + 1, first_row + y, x, value.to_string(),
                    states == 2 ? "0 or 1" : fmt::format("from 0 to {}", states - 1)));
            }
        }
    }
}

void Matrix::check_holds(int states) const {
    if (states > most_states_in(raw_)) {
        throw Error(fmt::format("the rule has {} states, but {} hold only {}; use unsigned bytes, "
                                "or wider integers",
                                states, raw_.is_bool ? "bools" : "signed bytes",
                                most_states_in(raw_)));
    }
}

Cells Matrix::cells(int states) const {
    if (states > 2 && !raw_.is_bool) {
        StateBitmaps planes(width(), height(), states);
        std::vector<std::uint8_t> copy(raw_.columns);
        for (std::int64_t y = 0; y < height(); ++y) {
            read_states(y, copy.data());
            planes.set_row(y, copy);
        }
        return std::move(planes).build();
    }
    return Cells::of_rows(width(), height(), [this](std::int64_t first, std::int64_t count) {
        Bitmap bits(width(), count);
        pack_rows(first, bits);
        return bits;
    });
}

void Matrix::assign(const Cells& cells, const Integer& x, const Integer& y) const {
    if (cells.has_states()) {
        const StateRows planes(cells, {x, y, width(), height()});
        std::vector<std::uint8_t> states(raw_.columns);
        for (std::int64_t i = 0; i < height(); ++i) {
            planes.get_row(i, states);
            write_states(i, states.data());
        }
        return;
    }
    const std::int64_t band = is_thin(width(), height()) ? ThinPatch::rows_per_band : height();
    for (std::int64_t top = 0; top < height(); top += band) {
        const auto bits = cells.share_bitmap({x, y + top, width(), std::min(band, height() - top)});
        unpack_rows(top, *bits);
    }
}

Matrix Matrix::joined_rows(std::int64_t first, std::int64_t count) const {
    Matrix part = moved(first * raw_.row_stride);
    part.raw_.rows = count;
    return part.as_one_row(1);
}

void Matrix::pack_rows(std::int64_t first, Bitmap& rows) const {
    const bool joins = width() > 0 && width() <= word_bits && contiguous_bytes();
    std::array<Word, rows_joined> flat{};
    for (std::int64_t y = 0; y < rows.height(); ++y) {
        if (!joins) {
            pack(first + y, rows.row(y).data());
            continue;
        }
        if (y % rows_joined == 0) {
            joined_rows(first + y, std::min(rows_joined, rows.height() - y)).pack(0, flat.data());
        }
        rows.words()[y] = word_at(flat, y % rows_joined * width()) & low_bits(width());
    }
}

void Matrix::unpack_rows(std::int64_t first, const Bitmap& rows) const {
    const bool joins = width() > 0 && width() <= word_bits && contiguous_bytes();
    std::array<Word, rows_joined> flat{};
    for (std::int64_t y = 0; y < rows.height(); ++y) {
        if (!joins) {
            unpack(first + y, rows.row(y).data());
            continue;
        }
        const std::int64_t before = y % rows_joined;
        merge_word_at(flat, before * width(), rows.words()[y]);
        if (before + 1 == rows_joined || y + 1 == rows.height()) {
            joined_rows(first + y - before, before + 1).unpack(0, flat.data());
            flat = {};
        }
    }
}

Stack Stack::of(const RawStack& raw) {
    RawMatrix first = raw.first;
    first.rows = raw.count == 0 ? 0 : first.rows; // Then its pointer may be null.
    return {Matrix(first), raw.count, raw.board_stride};
}

void Stack::check_cells(int states, const Stack& given, std::size_t first_board) const {
    bool are_valid = true;
    for_each_long_row(*this, [&](const Matrix& matrix, std::int64_t y) {
        are_valid = are_valid && matrix.has_only(states, y);
    });
    for (std::size_t index = first_board; index < first_board + count && !are_valid; ++index) {
        given.board(index).check_cells(
            states, given.count == 1 ? "" : fmt::format("board {} of the stack: ", index + 1));
    }
}

void Stack::pack(std::span<Word> bits) const {
    std::vector<Word> row;
    std::int64_t at = 0;
    for_each_long_row(*this, [&](const Matrix& matrix, std::int64_t y) {
        if (at % word_bits == 0) {
            matrix.pack(y, &bits[at / word_bits]);
        } else {
            row.resize(words_for(matrix.width()));
            matrix.pack(y, row.data());
            for (std::int64_t word = 0; word < std::ssize(row); ++word) {
                merge_word_at(bits, at + (word * word_bits), row[word]);
            }
        }
        at += matrix.width();
    });
}

void Stack::unpack(std::span<const Word> bits) const {
    std::vector<Word> row;
    std::int64_t at = 0;
    for_each_long_row(*this, [&](const Matrix& matrix, std::int64_t y) {
        if (at % word_bits == 0) {
            matrix.unpack(y, &bits[at / word_bits]);
        } else {
            row.resize(words_for(matrix.width()));
            for (std::int64_t word = 0; word < std::ssize(row); ++word) {
                row[word] = word_at(bits, at + (word * word_bits));
            }
            matrix.unpack(y, row.data());
        }
        at += matrix.width();
    });
}

Cells Stack::pack_states(int states) const {
    std::vector<std::uint8_t> bytes(count * first.width() * first.height());
    std::uint8_t* next = bytes.data();
    for_each_long_row(*this, [&](const Matrix& matrix, std::int64_t y) {
        matrix.read_states(y, std::exchange(next, next + matrix.width()));
    });
    StateBitmaps planes(std::ssize(bytes), 1, states);
    planes.set_row(0, bytes);
    return std::move(planes).build();
}

void Stack::unpack_states(const Cells& cells) const {
    std::vector<std::uint8_t> bytes(count * first.width() * first.height());
    StateRows(cells, {0, 0, bytes.size(), 1}).get_row(0, bytes);
    const std::uint8_t* next = bytes.data();
    for_each_long_row(*this, [&](const Matrix& matrix, std::int64_t y) {
        matrix.write_states(y, std::exchange(next, next + matrix.width()));
    });
}

} // namespace vivace::detail
