// What does not depend on the rule: moving between a bitmap and strips, joining the sides, and
// counting.

#define STRIP_WORDS (STRIP_WIDTH / 32)

// A bitmap's rows are whole 64-bit words; here they are read as 32-bit ones.
int words_per_row(int width) {
    return (width + 63) / 64 * 2;
}

// These kernels' work may be shared among launches, and have more items than 32 bits can count.
size_t item_number(int first_group) {
    return ((size_t)first_group + get_group_id(0)) * get_local_size(0) + get_local_id(0);
}

// A work-item for each row of each strip.
kernel void pack(global const uint* bitmap, global Row* board, int width, int height, int strips,
                 int first_group) {
    const int strip = item_number(first_group) % strips;
    const size_t y = item_number(first_group) / strips;
    if (y >= height) {
        return;
    }
    const int words = words_per_row(width);
    Row row = 0;
    for (int i = 0, at = strip * STRIP_WORDS; i < STRIP_WORDS && at < words; ++i, ++at) {
        const Row every_eighth = ((Row)(bitmap[y * words + at]) >> WORD_NUMBERS) & 0x01010101u;
        // The product gathers the four bits at the top of the word.
        row |= ((every_eighth * 0x10204080u) >> 28) << (HALO_BITS + 4 * i);
    }
    board[row_index(strip, y, height)] = row;
}

// A work-item for each 32-bit word of the bitmap.
kernel void unpack(global const Row* board, global uint* bitmap, int width, int height,
                   int first_group) {
    const int at = item_number(first_group) % words_per_row(width);
    const size_t y = item_number(first_group) / words_per_row(width);
    if (y >= height) {
        return;
    }
    const int cells = min(width - 32 * at, 32);
    uint word = 0;
    if (cells > 0) {
        const Row row = board[row_index(at / STRIP_WORDS, y, height)];
        const Row nibbles = (row >> (HALO_BITS + 4 * (at % STRIP_WORDS))) & 0xFu;
        const Row spread = ((nibbles * 0x00204081u) & 0x01010101u) << WORD_NUMBERS;
        const uint4 four = spread.lo | spread.hi;
        word = (four.x | four.y | four.z | four.w) & (~0u >> (32 - cells));
    }
    bitmap[item_number(first_group)] = word;
}

// Where cell x of row y is kept, for x from -STRIP_WIDTH.
size_t word_of(int x, int y, int height) {
    return 8 * row_index((x + STRIP_WIDTH) / STRIP_WIDTH - 1, y, height) + (x & 7);
}

int bit_of(int x) {
    return HALO_BITS + (x + STRIP_WIDTH) % STRIP_WIDTH / 8;
}

// The HALO columns left of the board, and then those right of it.
int outer_column(int i, int width) {
    return i < HALO ? i - HALO : width + i - HALO;
}

// Copies the columns at each side of a torus to just beyond the other. A work-item for each row.
kernel void join_sides(global uint* board, int width, int height, int first_group) {
    if (item_number(first_group) >= height) {
        return;
    }
    const int y = item_number(first_group);
    uint cells = 0;
    for (int i = 0; i < 2 * HALO; ++i) {
        const int x = (outer_column(i, width) % width + width) % width;
        cells |= (board[word_of(x, y, height)] >> bit_of(x) & 1) << i;
    }
    for (int i = 0; i < 2 * HALO; ++i) {
        const int x = outer_column(i, width);
        global uint* word = board + word_of(x, y, height);
        *word = bitselect(*word, (cells >> i) << bit_of(x), 1u << bit_of(x));
    }
}

uint least_of(Row words) {
    const uint4 four = min(words.lo, words.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

// Adds up the live cells, and finds their bounds. `totals` has the low and high words of the count,
// then the least x and y, and then the complements of the greatest, so that all four are minima.
// A work-item for every SURVEY_ROWS rows of each strip.
kernel void survey(global const Row* board, global uint* totals, int width, int height, int strips,
                   int first_group) {
    local uint shared[5];
    const int item = get_local_id(0);
    if (item < 5) {
        shared[item] = item == 0 ? 0 : ~0u;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Adjacent work-items take rows that are adjacent in memory.
    const int piles = ((height + DEAL - 1) / DEAL + SURVEY_ROWS / DEAL - 1) / (SURVEY_ROWS / DEAL);
    const size_t strip = item_number(first_group) / piles;
    const int first = item_number(first_group) % piles;
    const int cells = strip < strips ? min(width - (int)strip * STRIP_WIDTH, STRIP_WIDTH) : 0;
    const Row inside = (((Row)1 << ((cells + 7 - WORD_NUMBERS) / 8)) - 1) << HALO_BITS;
    Row counts = 0;
    Row columns = 0;
    uint top = ~0u;
    uint bottom = 0;
    for (int i = 0; cells > 0 && i < SURVEY_ROWS; ++i) {
        const uint y = (first + i / DEAL * piles) * DEAL + i % DEAL;
        const Row row = y < height ? board[row_index(strip, y, height)] & inside : (Row)0;
        counts += popcount(row);
        columns |= row;
        if (any(row != 0)) {
            top = min(top, y);
            bottom = y;
        }
    }
    if (top != ~0u) {
        const Row start = (uint)strip * STRIP_WIDTH - HALO + WORD_NUMBERS;
        const Row empty = as_uint8(columns == 0);
        const uint4 four = counts.lo + counts.hi;
        atomic_add(shared, four.x + four.y + four.z + four.w);
        atomic_min(shared + 1, least_of((start + 8 * (31 - clz(columns & -columns))) | empty));
        atomic_min(shared + 2, top);
        atomic_min(shared + 3, least_of(~(start + 8 * (31 - clz(columns))) | empty));
        atomic_min(shared + 4, ~bottom);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item == 0 && shared[0] != 0) {
        if (atomic_add(totals, shared[0]) > ~shared[0]) {
            atomic_inc(totals + 1);
        }
        for (int i = 1; i < 5; ++i) {
            atomic_min(totals + 1 + i, shared[i]);
        }
    }
}
