// Advances tiles of the board by up to HALO generations; strips.hpp explains how.

#define TILE_HEIGHT (GROUP_SIZE * ITEM_ROWS - 2 * HALO)

// The state of empty space. Under a flashing rule the registers hold true states, where memory
// holds the difference from empty space, so that one circuit serves both parities.
INLINE Row background(int generation) {
    return (Row)(FLASHES && generation % 2 != 0 ? ~0u : 0u);
}

// A strip's row, with its ends taken afresh from the strips beside it.
INLINE Row load_row(global const Row* board, int strip, int y, int height) {
    const int own_bits = 32 - 2 * HALO_BITS;
    const Row west = board[row_index(strip - 1, y, height)] >> own_bits;
    const Row east = board[row_index(strip + 1, y, height)] << own_bits;
    return choose((Row)(~0u >> HALO_BITS),
                  choose((Row)(~0u << HALO_BITS), board[row_index(strip, y, height)], west), east);
}

// The cells of a strip's row that lie between the sides of the board.
INLINE Row columns_inside(int strip, int width) {
    const uint cells = min(width - strip * STRIP_WIDTH + HALO, 256);
    const Row bits = ((Row)(cells + 7) - WORD_NUMBERS) / 8;
    return ((Row)(~0u) >> (32 - bits)) & (strip == 0 ? ~0u << HALO_BITS : ~0u);
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
advance(global const Row* restrict before, global Row* restrict after, int width, int height,
        int strips, int wraps, int first_tile, int parity, int generations) {
    // Each work-item's first and last rows, in halves, so that no two reads meet in a bank.
    local uint4 first_rows[2][GROUP_SIZE];
    local uint4 last_rows[2][GROUP_SIZE];

    // Tiles that run together lie side by side, and so find each other's rows in the cache.
    const int tile = first_tile + get_group_id(0);
    const int strip = tile % strips;
    const int tile_top = tile / strips * TILE_HEIGHT;
    const int item = get_local_id(0);
    const int top = tile_top - HALO + item * ITEM_ROWS;
    const int item_above = (item + GROUP_SIZE - 1) % GROUP_SIZE;
    const int item_below = (item + 1) % GROUP_SIZE;
    const bool meets_dead_edge =
        !wraps && (strip == 0 || (strip + 1) * STRIP_WIDTH + HALO > width || top < 0 ||
                   top + ITEM_ROWS > height);

    Row rows[ITEM_ROWS];
    int y = (top % height + height) % height;
#pragma unroll
    for (int i = 0; i < ITEM_ROWS; ++i) {
        rows[i] = load_row(before, strip, y, height) ^ background(parity);
        y = y + 1 == height ? 0 : y + 1;
    }

#pragma unroll 1
    for (int generation = parity; generation < parity + generations; ++generation) {
        if (meets_dead_edge) {
            const Row columns = columns_inside(strip, width);
#pragma unroll
            for (int i = 0; i < ITEM_ROWS; ++i) {
                rows[i] = choose(columns, rows[i], background(generation));
                if (top + i < 0 || top + i >= height) {
                    rows[i] = background(generation);
                }
            }
        }
        first_rows[0][item] = rows[0].lo;
        first_rows[1][item] = rows[0].hi;
        last_rows[0][item] = rows[ITEM_ROWS - 1].lo;
        last_rows[1][item] = rows[ITEM_ROWS - 1].hi;
        barrier(CLK_LOCAL_MEM_FENCE);

        Triple above = triple_of((Row)(last_rows[0][item_above], last_rows[1][item_above]));
        Triple own = triple_of(rows[0]);
#pragma unroll
        for (int i = 0; i < ITEM_ROWS; ++i) {
            const Triple below = triple_of(
                i + 1 < ITEM_ROWS ? rows[i + 1]
                                  : (Row)(first_rows[0][item_below], first_rows[1][item_below]));
            rows[i] = next_row(above, own, below);
            above = own;
            own = below;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < ITEM_ROWS; ++i) {
        if (top + i >= tile_top && top + i < min(tile_top + TILE_HEIGHT, height)) {
            after[row_index(strip, top + i, height)] = rows[i] ^ background(parity + generations);
        }
    }
}
