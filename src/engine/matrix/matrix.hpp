/// A board in the caller's memory, whatever its type and layout, seen as rows to pack and unpack.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <vivace/step.hpp>

#include "engine/matrix/packing.hpp"

namespace vivace::detail {

class Matrix {
public:
    /// Throws `Error` on ragged rows.
    explicit Matrix(std::vector<std::vector<int>>& rows);
    /// Throws `Error` on a null pointer, and if cells overlap in memory.
    explicit Matrix(const RawMatrix& raw);

    std::int64_t width() const { return static_cast<std::int64_t>(raw_.columns); }
    std::int64_t height() const { return static_cast<std::int64_t>(raw_.rows); }
    bool empty() const { return raw_.rows == 0 || raw_.columns == 0; }

    /// The same cells, mirrored and transposed so that rows run forward through memory, where
    /// vectors can read them. Only a rule that counts neighbours cannot tell the difference.
    Matrix in_memory_order() const;

    bool is_binary(std::int64_t y) const {
        return packing_.is_binary(row(y), raw_.column_stride, raw_.columns);
    }
    void pack(std::int64_t y, Word* bits) const {
        packing_.pack(row(y), raw_.column_stride, raw_.columns, bits);
    }
    void unpack(std::int64_t y, const Word* bits) const {
        packing_.unpack(bits, row(y), raw_.column_stride, raw_.columns);
    }

    /// Throws `Error` at the first cell that is neither 0 nor 1; the message starts with `prefix`.
    void check_cells(std::string_view prefix = {}) const;
    /// The cells must be 0 or 1.
    Bitmap packed() const;
    void assign(const Bitmap& bits) const;

private:
    std::byte* row(std::int64_t y) const {
        return vectors_ != nullptr ? reinterpret_cast<std::byte*>(vectors_[y].data())
                                   : static_cast<std::byte*>(raw_.data) + (y * raw_.row_stride);
    }

    RawMatrix raw_;
    std::vector<int>* vectors_ = nullptr;
    Packing packing_;
};

/// One dimension of an array; `stride` is in bytes.
struct Extent {
    std::size_t count;
    std::ptrdiff_t stride;
};

/// Throws `Error` unless every cell of the array has memory of its own.
void check_no_overlap(std::span<Extent> extents, std::size_t cell_size);

} // namespace vivace::detail
