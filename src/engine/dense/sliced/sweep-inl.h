/// The inner loop of the dense engine: one generation of a run of lines, each left one slot higher.
///
/// A sweep moves a short *front* of vectors through the lines and keeps the two triples behind it
/// in registers, so that a cell is loaded about once. Usually the front stands upright and moves
/// along a few lines. Where lines are so short that starting on each would cost too much, the front
/// is a whole line, and moves down.

#if defined(VIVACE_ENGINE_DENSE_SWEEP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VIVACE_ENGINE_DENSE_SWEEP_INL_H
#undef VIVACE_ENGINE_DENSE_SWEEP_INL_H
#else
#define VIVACE_ENGINE_DENSE_SWEEP_INL_H
#endif

#include <algorithm>
#include <array>
#include <type_traits>

#include "engine/dense/sliced/rim-inl.h"
#include "engine/dense/sliced/slab.hpp"
#include "kernel/gates-inl.h"

// Any call that was left would put the sweep's registers in memory. GCC flattens a stepper all the
// way down, and compiles that in half the time that it takes to inline level by level.
#undef VIVACE_IN_SWEEP
#ifdef __clang__
#define VIVACE_IN_SWEEP HWY_ATTR __attribute__((always_inline))
#else
#define VIVACE_IN_SWEEP HWY_ATTR
#endif

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Computes `count` vectors at each step. It nests instead of holding arrays, because only then do
/// compilers keep all of it in registers. A front is given as a function from 0 ... `count` + 1.
template <class Gates, std::size_t count, std::size_t place = 0>
class Sweep {
public:
    template <class Front, class NextFront>
    VIVACE_IN_SWEEP Sweep(const Front& outside, const NextFront& first)
        : before_(Gates::triple(outside(here_), outside(second_), outside(third_))),
          own_(Gates::triple(first(here_), first(second_), first(third_))), rest_(outside, first) {}

    /// Takes the next front, and calls `store(place, vector)` with the new state of the last one.
    template <class Front, class Store>
    VIVACE_IN_SWEEP void advance(const Gates& gates, const Front& front, const Store& store) {
        advance(gates, front, store, front(here_), front(second_));
    }

    template <class Front, class Store>
    VIVACE_IN_SWEEP void advance(const Gates& gates, const Front& front, const Store& store,
                                 Vector first, Vector middle) {
        const Triple after = Gates::triple(first, middle, front(third_));
        store(place, gates.next(before_, own_, after));
        before_ = {own_.first, own_.middle, own_.last,  own_.sides,
                   own_.ones,  own_.twos,   own_.uneven};
        own_ = {after.first, after.middle, after.last,  after.sides,
                after.ones,  after.twos,   after.uneven};
        if constexpr (place + 1 < count) {
            rest_.advance(gates, front, store, after.middle, after.last);
        }
    }

    /// Reads the last front's cells again, from `front`, so that no register need keep them.
    template <class Front>
    VIVACE_IN_SWEEP void reload(const Front& front) {
        if constexpr (place > 0) { // The first is from the rim, and would cost a shift.
            own_.first = front(here_);
        }
        own_.middle = front(second_);
        if constexpr (place + 1 < count) {
            rest_.reload(front);
        }
    }

private:
    struct End {
        template <class Front, class NextFront>
        End(const Front& /*outside*/, const NextFront& /*first*/) {}
    };

    // As types, these spare the compiler most of its inlining.
    static constexpr Constant<place> here_{};
    static constexpr Constant<place + 1> second_{};
    static constexpr Constant<place + 2> third_{};

    Triple before_;
    Triple own_;
    std::conditional_t<place + 1 < count, Sweep<Gates, count, place + 1>, End> rest_;
};

template <class Gates>
constexpr bool is_unrolled = Gates::kind != Circuit::Kind::table && !is_fallback;

/// Calls `step(i)` for i below `count`. After three steps a sweep's registers are back in their
/// first roles, and need no moves.
template <bool in_threes, class Step>
VIVACE_IN_SWEEP void repeat(std::int64_t count, const Step& step) {
    std::int64_t i = 0;
    if constexpr (in_threes) {
        for (; i + 3 <= count; i += 3) {
            step(i);
            step(i + 1);
            step(i + 2);
        }
    }
    for (; i < count; ++i) {
        step(i);
    }
}

/// Steps the lines in `slots[1]` to `slots[count]`.
template <std::size_t count, class Gates, class Ends>
VIVACE_IN_SWEEP void sweep_along(const Gates& gates, const Ends& ends, Word* const* slots) {
    std::array<Word*, count + 2> lines;
    std::array<Flanks, count + 2> flanks{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count + 2; ++i) {
        lines[i] = slots[i];
        flanks[i] = ends.flanks(lines[i]);
    }
    const auto column = [&](std::int64_t at) VIVACE_IN_SWEEP {
        return [&lines, at](std::size_t i) VIVACE_IN_SWEEP { return load_at(lines[i], at); };
    };
    const auto into_column = [&](std::int64_t at) VIVACE_IN_SWEEP {
        return [&lines, at](std::size_t i, Vector next)
                   VIVACE_IN_SWEEP { store_at(lines[i], at, next); };
    };

    Sweep<Gates, count> sweep([&](std::size_t i) VIVACE_IN_SWEEP { return flanks[i].before; },
                              column(0));
    repeat<is_unrolled<Gates>>(ends.last(), [&](std::int64_t at) VIVACE_IN_SWEEP {
        sweep.advance(gates, column(at + 1), into_column(at));
    });
    sweep.advance(
        gates, [&](std::size_t i) VIVACE_IN_SWEEP { return flanks[i].after; },
        into_column(ends.last()));
#pragma GCC unroll 2
    for (std::size_t i = 0; i < count; ++i) {
        ends.tidy(lines[i]);
    }
}

/// As `sweep_along` for one line, two vectors at a step. One that `is_short` stays in registers.
template <bool is_short, class Gates, class Ends>
VIVACE_IN_SWEEP void sweep_by_pairs(const Gates& gates, const Ends& ends, Word* const* slots) {
    const std::int64_t last = ends.last();
    const std::array lines = {slots[0], slots[1], slots[2]};
    const auto column = [&](std::int64_t at) VIVACE_IN_SWEEP {
        return Gates::triple(load_at(lines[0], at), load_at(lines[1], at), load_at(lines[2], at));
    };
    // Of the triples beyond the rim only the sums count, and it is cheaper to move those.
    const Triple final = column(last);
    Triple before = final;
    if (ends.has_short_chunks()) {
        const Triple sooner = column(last - 1);
        before.ones = ends.chunk_ends(sooner.ones, final.ones);
        before.twos = ends.chunk_ends(sooner.twos, final.twos);
    }
    Triple first = column(0);
    const Flanks ones = ends.flanks(first.ones, before.ones);
    const Flanks twos = ends.flanks(first.twos, before.twos);
    before.ones = ones.before;
    before.twos = twos.before;
    Triple past_end = first;
    past_end.ones = ones.after;
    past_end.twos = twos.after;

    std::int64_t at = 0;
    const auto step_two = [&](const Triple& second, const Triple& after) VIVACE_IN_SWEEP {
        std::array<Vector, 2> next{};
        next_two(gates, before, first, second, after, next[0], next[1]);
        store_at(lines[0], at, next[0]);
        store_at(lines[0], at + 1, next[1]);
        before = second;
        first = after;
    };
#pragma GCC unroll 2
    for (; at + 2 <= last; at += 2) {
        step_two(column(at + 1), column(at + 2));
    }
    if (at < last) {
        step_two(is_short ? final : column(last), past_end);
    } else {
        store_at(lines[0], last, gates.next(before, column(last), past_end));
    }
    ends.tidy(lines[0]);
}

/// As `sweep_along` for a run of lines, each of which is a front. Only rules that count neighbours
/// do not care that these triples are rows.
template <std::size_t length, class Gates, class Ends>
VIVACE_IN_SWEEP void sweep_down(const Gates& gates, const Ends& ends, Word* const* slots,
                                std::int64_t count) {
    const auto line_in = [&](std::int64_t slot) VIVACE_IN_SWEEP {
        return [&ends, line = slots[slot]]<std::size_t i>(std::integral_constant<std::size_t, i>)
                   VIVACE_IN_SWEEP {
                       if constexpr (i == 0) {
                           return ends.flanks(line).before;
                       } else if constexpr (i > length) {
                           return ends.flanks(line).after;
                       } else {
                           return load_at(line, i - 1);
                       }
                   };
    };
    Sweep<Gates, length> sweep(line_in(0), line_in(1));
    repeat<is_unrolled<Gates>>(count, [&](std::int64_t slot) VIVACE_IN_SWEEP {
        Word* const line = slots[slot];
        if constexpr (length == 4) { // Which would otherwise need more registers than there are.
            sweep.reload(line_in(slot + 1));
        }
        sweep.advance(gates, line_in(slot + 2), [line](std::size_t i, Vector next) VIVACE_IN_SWEEP {
            store_at(line, i, next);
        });
        ends.tidy(line);
    });
}

// The rest are `SlotStepper`s.

template <class Gates>
HWY_NOINLINE HWY_FLATTEN void step_any(const Circuit& circuit, const LineLayout& layout,
                                       Word* const* slots, std::int64_t count) {
    const Gates gates(circuit);
    const LineEnds<> ends(layout);
    for (std::int64_t done = 0; done < count; ++done) {
        if constexpr (gains_by_pairs<Gates>) {
            sweep_by_pairs<false>(gates, ends, slots + done);
        } else {
            sweep_along<1>(gates, ends, slots + done);
        }
    }
}

/// A `length` of 0 stands for any.
template <class Gates, Rim rim, bool has_short_chunks, std::size_t length = 0>
HWY_FLATTEN void step_known(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
                            std::int64_t count) {
    const Gates gates(circuit);
    const LineEnds ends(layout, Constant<rim>(), Constant<has_short_chunks>(),
                        length == 0 ? layout.length : static_cast<std::int64_t>(length));
    if constexpr (gains_by_pairs<Gates> && length != 1) {
        for (std::int64_t done = 0; done < count; ++done) {
            sweep_by_pairs<length != 0>(gates, ends, slots + done);
        }
    } else if constexpr (length != 0) {
        sweep_down<length>(gates, ends, slots, count);
    } else { // There are registers to spare for two lines, which then share their loads.
        for (; count >= 2; count -= 2, slots += 2) {
            sweep_along<2>(gates, ends, slots);
        }
        if (count != 0) {
            step_any<Gates>(circuit, layout, slots, count);
        }
    }
}

template <Wiring wiring>
HWY_FLATTEN void step_with_own_rules(const Circuit& circuit, const LineLayout& layout,
                                     Word* const* slots, std::int64_t count) {
    const TotalisticGates<wiring, ComputedLeaves> gates(circuit.coefficient_vectors);
    const LineEnds ends(layout, Constant<Rim::apart>(), Constant<false>(), layout.length);
    for (std::int64_t done = 0; done < count; ++done) {
        sweep_along<1>(gates, ends, slots + done);
    }
}

/// For a circuit that has machine code.
inline void step_compiled(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
                          std::int64_t count) {
    constexpr std::int64_t most_lines = 32;
    const Sweeps::Lines step_line = circuit.code()->lines;
    const LineEnds<> ends(layout);
    HWY_ALIGN std::array<Word, 2 * (most_lines + 2) * lane_count> flanks;
    for (; count > 0; count -= most_lines, slots += most_lines) {
        const std::int64_t lines = std::min(count, most_lines);
        for (std::int64_t i = 0; i < lines + 2; ++i) {
            const Flanks own = ends.flanks(slots[i]);
            store_at(flanks.data(), 2 * i, own.before);
            store_at(flanks.data(), (2 * i) + 1, own.after);
        }
        for (std::int64_t i = 0; i < lines; ++i) {
            step_line(slots[i], layout.length, slots[i + 1], slots[i + 2],
                      &flanks[2 * i * lane_count]);
            ends.tidy(slots[i]);
        }
    }
}

template <class Gates, Rim rim, bool has_short_chunks>
SlotStepper stepper_for_length(std::int64_t length) {
    constexpr std::array<SlotStepper, 4> from_two = {
        step_known<Gates, rim, has_short_chunks, 2>, step_known<Gates, rim, has_short_chunks, 3>,
        step_known<Gates, rim, has_short_chunks, 4>, step_known<Gates, rim, has_short_chunks>};
    return from_two[std::min<std::size_t>(length, 5) - 2];
}

inline SlotStepper slot_stepper_for(const Circuit& circuit, const LineLayout& layout) {
    if (circuit.coefficient_vectors != nullptr) {
        return with_wiring(
            []<Wiring wiring>() -> SlotStepper { return step_with_own_rules<wiring>; });
    }
    if (circuit.code() != nullptr) {
        return step_compiled;
    }
    return with_gates(circuit.kind, [&layout]<class Gates>() HWY_ATTR -> SlotStepper {
        if constexpr (Gates::kind != Circuit::Kind::table && !is_fallback) {
            if (layout.rim == Rim::narrow) {
                return step_known<Gates, Rim::narrow, false, 1>;
            }
        }
        if constexpr (Gates::kind == Circuit::Kind::life && !is_fallback) {
            const bool uneven = layout.has_short_chunks;
            switch (layout.rim) {
            case Rim::dead:
                return (uneven ? stepper_for_length<Gates, Rim::dead, true>
                               : stepper_for_length<Gates, Rim::dead, false>)(layout.length);
            case Rim::wrap:
                return (uneven ? stepper_for_length<Gates, Rim::wrap, true>
                               : stepper_for_length<Gates, Rim::wrap, false>)(layout.length);
            case Rim::apart:
                return step_known<Gates, Rim::apart, false>;
            default:
                return uneven ? step_known<Gates, Rim::linked, true>
                              : step_known<Gates, Rim::linked, false>;
            }
        }
        return step_any<Gates>;
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
