// How a board lies on the device; strips.hpp explains it and gives the constants.

// 256 cells of one row. Cell i is bit i / 8 of word i % 8.
typedef uint8 Row;

#define WORD_NUMBERS ((Row)(0, 1, 2, 3, 4, 5, 6, 7))
// In each word, the bits at either end that belong to the next strip.
#define HALO_BITS (HALO / 8)

// Strips count from -1. Rows that are DEAL apart are adjacent, so that work-items that each hold
// DEAL rows read and write adjacent memory.
size_t row_index(int strip, uint y, uint height) {
    const uint pile = (height + DEAL - 1) / DEAL;
    return (size_t)(strip + 1) * (DEAL * pile) + (y % DEAL * pile + y / DEAL);
}
