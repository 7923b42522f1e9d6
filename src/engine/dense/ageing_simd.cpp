#include "engine/dense/ageing.hpp"

#include <bit>

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/ageing_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Takes the whole vectors from word `first` up to word `end` of each line.
template <std::size_t bits>
void age_in_planes(unsigned last_state, const PlaneLines& planes, std::size_t lines,
                   std::size_t first, std::size_t end) {
    const WordTag tag;
    std::array<Vector, bits> clear_in_last{};
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < bits; ++bit) {
        clear_in_last[bit] = broadcast(Word{(last_state >> bit) & 1U} - 1);
    }
    for (std::size_t line = 0; line < lines; ++line) {
        Word* const live = planes[live_plane][line];
        Word* const occupied = planes[occupied_plane][line];
        std::array<Word*, bits> digits{};
#pragma GCC unroll 8
        for (std::size_t bit = 0; bit < bits; ++bit) {
            digits[bit] = planes[first_state_plane + bit][line];
        }
        for (std::size_t at = first; at + lane_count <= end; at += lane_count) {
            std::array<Vector, bits> state{};
            Vector dying = zero_vector();
            Vector is_last = hn::Not(dying); // No lower state has all the bits of the last.
#pragma GCC unroll 8
            for (std::size_t bit = 0; bit < bits; ++bit) {
                state[bit] = hn::LoadU(tag, digits[bit] + at);
                dying = bit == 0 ? dying : hn::Or(dying, state[bit]);
                is_last = hn::And(is_last, hn::Or(state[bit], clear_in_last[bit]));
            }
            const Vector lives = hn::LoadU(tag, live + at);
            Vector carry = or_xor(dying, lives, state[0]);
            const Vector ends = hn::And(is_last, carry);
            hn::StoreU(hn::AndNot(dying, lives), tag, live + at);
            hn::StoreU(hn::AndNot(ends, hn::Or(carry, lives)), tag, occupied + at);
#pragma GCC unroll 8
            for (std::size_t bit = 0; bit < bits; ++bit) {
                hn::StoreU(hn::AndNot(ends, hn::Xor(state[bit], carry)), tag, digits[bit] + at);
                carry = hn::And(carry, state[bit]);
            }
        }
    }
}

void age_vectors(int states, const PlaneLines& planes, std::size_t lines, std::size_t first,
                 std::size_t end) {
    static constexpr std::array by_bits = {age_in_planes<2>, age_in_planes<3>, age_in_planes<4>,
                                           age_in_planes<5>, age_in_planes<6>, age_in_planes<7>,
                                           age_in_planes<8>};
    const auto last_state = static_cast<unsigned>(states - 1);
    by_bits[std::bit_width(last_state) - 2](last_state, planes, lines, first, end);
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::age_cells(int states, const PlaneLines& planes, std::size_t lines,
                               std::size_t words) {
    VIVACE_DISPATCH(age_vectors)(states, planes, lines, 0, words);
    if (const std::size_t rest = words % words_per_vector(active_simd()); rest != 0) {
        N_SCALAR::age_vectors(states, planes, lines, words - rest, words);
    }
}
#endif
