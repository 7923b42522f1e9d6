#include "engine/dense/dice.hpp"

#include <algorithm>
#include <array>

#include "kernel/targets.hpp"
#define HWY_TARGET_INCLUDE "engine/dense/dice_simd.cpp"
#include <hwy/foreach_target.h>

#include "kernel/logic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Modulo 2^64, which only AVX-512 has an instruction for.
HWY_INLINE Vector times(Vector words, Word factor) {
#if HWY_TARGET == HWY_AVX3
    return hn::Mul(words, broadcast(factor));
#elif HWY_TARGET == HWY_SCALAR
    return broadcast(hn::GetLane(words) * factor);
#else
    const auto low_halves = [](Vector a, Word b) HWY_ATTR __attribute__((always_inline)) {
        const hn::ScalableTag<std::uint32_t> halves;
        return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, broadcast(b)));
    };
    const Vector crossed =
        hn::Add(low_halves(hn::ShiftRight<32>(words), factor), low_halves(words, factor >> 32U));
    return hn::Add(low_halves(words, factor), hn::ShiftLeft<32>(crossed));
#endif
}

/// As `splitmix::mix`.
HWY_INLINE Vector mixed(Vector z) {
    z = times(hn::Xor(z, hn::ShiftRight<30>(z)), splitmix::first_factor);
    z = times(hn::Xor(z, hn::ShiftRight<27>(z)), splitmix::second_factor);
    return hn::Xor(z, hn::ShiftRight<31>(z));
}

/// A vector of cells whose numbers are being compared with a chance, from the top digit down.
struct Comparison {
    /// Those whose digits have so far been the chance's.
    Vector open;
    Vector below;
    Vector states;

    template <bool chance_has_one>
    HWY_INLINE void take_digit() {
        const Vector digits = mixed(states);
        states = hn::Add(states, broadcast(splitmix::gamma));
        if (chance_has_one) {
            below = hn::Or(below, hn::AndNot(digits, open));
        }
        open = chance_has_one ? hn::And(digits, open) : hn::AndNot(digits, open);
    }
};

/// Two vectors at a time, since the loop's end is hard to predict. `chance` is below 2^32.
HWY_INLINE void compare(Word chance, Comparison& one, Comparison& other) {
    for (Word rest = chance << Dice::digits;
         rest != 0 && !hn::AllTrue(WordTag(), hn::Eq(hn::Or(one.open, other.open), zero_vector()));
         rest <<= 1U) {
        if (rest >> 63U != 0) {
            one.take_digit<true>();
            other.take_digit<true>();
        } else {
            one.take_digit<false>();
            other.take_digit<false>();
        }
    }
}

void choose_cells(Chosen fate, Word chance, Word key, Word first, std::span<Word> words) {
    constexpr Word per_word = Dice::digits * splitmix::gamma;
    Vector states =
        hn::Add(broadcast(key + splitmix::gamma), times(hn::Iota(WordTag(), first), per_word));
    const Vector certain = broadcast(Word{0} - (chance >> Dice::digits));
    const auto start = [&](const Word* at) HWY_ATTR __attribute__((always_inline)) {
        const Vector open = fate == Chosen::kept ? hn::LoadU(WordTag(), at) : broadcast(~Word{0});
        const Comparison comparison{open, hn::And(open, certain), states};
        states = hn::Add(states, broadcast(per_word * lane_count));
        return comparison;
    };
    const auto finish = [&](Vector chosen, Word* at) HWY_ATTR __attribute__((always_inline)) {
        hn::StoreU(fate == Chosen::kept ? chosen : hn::Xor(hn::LoadU(WordTag(), at), chosen),
                   WordTag(), at);
    };
    const auto choose_at = [&](Word* at) HWY_ATTR __attribute__((always_inline)) {
        Comparison one = start(at);
        Comparison other = start(at + lane_count);
        compare(chance, one, other);
        finish(one.below, at);
        finish(other.below, at + lane_count);
    };
    std::array<Word, 2 * lane_count> last{};
    for (; words.size() >= last.size(); words = words.subspan(last.size())) {
        choose_at(words.data());
    }
    if (!words.empty()) {
        std::ranges::copy(words, last.begin());
        choose_at(last.data());
        std::copy_n(last.begin(), words.size(), words.begin());
    }
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void vivace::detail::choose_cells(Chosen fate, Word chance, Word key, Word first,
                                  std::span<Word> words) {
    VIVACE_DISPATCH(choose_cells)(fate, chance, key, first, words);
}
#endif
