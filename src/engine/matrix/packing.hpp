/// Between one bit per cell and rows of bools or integers.
#pragma once

#include <cstddef>

#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// Each works on `count` cells that lie `stride` bytes apart, with vectors where they are adjacent.
struct Packing {
    /// Whether every cell is 0 or 1.
    bool (*is_binary)(const std::byte* cells, std::ptrdiff_t stride, std::size_t count);
    /// Any cell but 0 is alive. Leaves the bits past `count` clear.
    void (*pack)(const std::byte* cells, std::ptrdiff_t stride, std::size_t count, Word* bits);
    void (*unpack)(const Word* bits, std::byte* cells, std::ptrdiff_t stride, std::size_t count);
};

/// For cells of 1, 2, 4 or 8 bytes.
Packing packing_for(std::size_t cell_size);

} // namespace vivace::detail
