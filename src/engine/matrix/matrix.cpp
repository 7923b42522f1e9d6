#include "engine/matrix/matrix.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include <fmt/core.h>

#include <vivace/error.hpp>

namespace vivace::detail {
namespace {

Integer value_of_cell(const std::byte* cell, const RawMatrix& raw) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, cell, raw.cell_size);
    const Integer value = bits;
    const std::uint64_t width = 8 * raw.cell_size;
    return raw.is_signed && value.bit(width - 1) ? value - Integer::power_of_two(width) : value;
}

} // namespace

void check_no_overlap(std::span<Extent> extents, std::size_t cell_size) {
    std::ranges::sort(extents, {}, [](const Extent& extent) { return std::abs(extent.stride); });
    std::size_t covered = cell_size;
    for (const Extent& extent : extents) {
        const auto stride = static_cast<std::size_t>(std::abs(extent.stride));
        if (extent.count > 1 && stride < covered) {
            throw Error("the board's strides make its cells overlap in memory, so it cannot be "
                        "updated in place; step a copy");
        }
        covered += stride * (extent.count - 1);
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
    if (empty()) {
        return;
    }
    if (raw.data == nullptr) {
        throw Error("the board has rows and columns, but its data pointer is null");
    }
    std::array extents = {Extent{raw.rows, raw.row_stride}, Extent{raw.columns, raw.column_stride}};
    check_no_overlap(extents, raw.cell_size);
}

Matrix Matrix::in_memory_order() const {
    Matrix turned = *this;
    RawMatrix& raw = turned.raw_;
    if (vectors_ == nullptr && std::abs(raw.row_stride) < std::abs(raw.column_stride)) {
        std::swap(raw.rows, raw.columns);
        std::swap(raw.row_stride, raw.column_stride);
    }
    if (raw.column_stride < 0) {
        raw.data = turned.row(0) + (raw.column_stride * (turned.width() - 1));
        raw.column_stride = -raw.column_stride;
    }
    return turned;
}

void Matrix::check_cells(std::string_view prefix) const {
    for (std::int64_t y = 0; y < height(); ++y) {
        for (std::int64_t x = is_binary(y) ? width() : 0; x < width(); ++x) {
            const Integer value = value_of_cell(row(y) + (x * raw_.column_stride), raw_);
            if (value != 0 && value != 1) {
                throw Error(fmt::format("{}row {}, column {} (board[{}][{}]) holds {}, but a cell "
                                        "must be 0 or 1",
                                        prefix, y + 1, x + 1, y, x, value.to_string()));
            }
        }
    }
}

Bitmap Matrix::packed() const {
    Bitmap bits(width(), height());
    for (std::int64_t y = 0; y < height(); ++y) {
        pack(y, bits.row(y).data());
    }
    return bits;
}

void Matrix::assign(const Bitmap& bits) const {
    for (std::int64_t y = 0; y < height(); ++y) {
        unpack(y, bits.row(y).data());
    }
}

} // namespace vivace::detail
