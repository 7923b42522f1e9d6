// The logic from which programs.cpp builds `next_row`. It is that of kernel/gates-inl.h.

// A real call would push the rows out of their registers.
#define INLINE static inline __attribute__((always_inline))

// Each gate is a function of three rows: one instruction a word on NVIDIA, whose compiler keeps
// them as they are written here, and a few elsewhere.
#define GATE(name, formula)                                                                        \
    INLINE Row name(Row a, Row b, Row c) {                                                         \
        return formula;                                                                            \
    }

GATE(xor3, a ^ b ^ c)
GATE(majority, a ^ ((a ^ b) & (a ^ c)))
GATE(choose, c ^ (a & (b ^ c))) // b where a is set, and c elsewhere.
GATE(exactly_one, (a ^ b ^ c) & ~(a & b))
GATE(only_first, a & ~(b | c))
// These two have no plain meaning.
GATE(life_ones, (a ^ b) | (~a & c))
GATE(life_result, ~(a ^ b) & (a | c))

// Each cell of a row with the two beside it, and their sum in binary.
typedef struct {
    Row west;
    Row centre;
    Row east;
    Row ones;
    Row twos;
} Triple;

// The neighbours of a word are the words beside it, so only two of the sixteen need a shift.
INLINE Triple triple_of(Row row) {
    Triple triple;
    triple.west = (Row)(row.s7 << 1, row.s012, row.s3456);
    triple.centre = row;
    triple.east = (Row)(row.s1234, row.s567, row.s0 >> 1);
    triple.ones = xor3(triple.west, triple.east, row);
    triple.twos = majority(triple.west, triple.east, row);
    return triple;
}

INLINE Row life_in_three_input_gates(Triple above, Triple own, Triple below) {
    const Row ones = xor3(above.ones, own.west, own.east);
    const Row carry = majority(above.ones, own.west, own.east);
    return life_result(life_ones(ones, below.ones, own.centre),
                       exactly_one(carry, below.twos, above.twos),
                       only_first(own.centre, below.twos, above.twos));
}

// More gates, but fewer instructions where there are only selections and two-input logic.
INLINE Row life_in_plain_gates(Triple above, Triple own, Triple below) {
    const Row side_ones = own.west ^ own.east;
    const Row side_twos = own.west & own.east;
    const Row ones = xor3(above.ones, below.ones, side_ones);
    const Row carry = majority(above.ones, below.ones, side_ones);
    // Two or three neighbours means that exactly one of the four bits of weight 2 is set.
    const Row odd_twos = xor3(above.twos, below.twos, side_twos) ^ carry;
    return odd_twos & ~majority(above.twos, below.twos, side_twos) & (ones | own.centre);
}
