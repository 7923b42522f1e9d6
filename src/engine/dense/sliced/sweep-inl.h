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
#include "kernel/gates-inl.h"

// A lambda that was left as a call would put the sweep's registers in memory.
#undef VIVACE_INLINE_LAMBDA
#define VIVACE_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace vivace::detail::HWY_NAMESPACE {

/// Computes `count` vectors at each step. It nests instead of holding arrays, because only then do
/// compilers keep all of it in registers. A front is given as a function from 0 ... `count` + 1.
template <class Gates, std::size_t count, std::size_t place = 0>
class Sweep {
public:
    template <class Front, class NextFront>
    HWY_INLINE Sweep(const Front& outside, const NextFront& first)
        : before_(Gates::triple(outside(place), outside(place + 1), outside(place + 2))),
          own_(Gates::triple(first(place), first(place + 1), first(place + 2))),
          rest_(outside, first) {}

    /// Takes the next front, and calls `store(place, vector)` with the new state of the last one.
    template <class Front, class Store>
    HWY_INLINE void advance(const Gates& gates, const Front& front, const Store& store) {
        advance(gates, front, store, front(0), front(1));
    }

    template <class Front, class Store>
    HWY_INLINE void advance(const Gates& gates, const Front& front, const Store& store,
                            Vector first, Vector middle) {
        const Triple after = Gates::triple(first, middle, front(place + 2));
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
    HWY_INLINE void reload(const Front& front) {
        if constexpr (place > 0) { // The first is from the rim, and would cost a shift.
            own_.first = front(place);
        }
        own_.middle = front(place + 1);
        if constexpr (place + 1 < count) {
            rest_.reload(front);
        }
    }

private:
    struct End {
        template <class Front, class NextFront>
        End(const Front& /*outside*/, const NextFront& /*first*/) {}
    };

    Triple before_;
    Triple own_;
    std::conditional_t<place + 1 < count, Sweep<Gates, count, place + 1>, End> rest_;
};

/// Calls `step(i)` for i below `count`, in threes: after three steps a sweep's registers are back
/// in their first roles, and need no moves.
template <class Step>
HWY_INLINE void in_threes(std::int64_t count, const Step& step) {
    std::int64_t i = 0;
    for (; i + 3 <= count; i += 3) {
        step(i);
        step(i + 1);
        step(i + 2);
    }
    for (; i < count; ++i) {
        step(i);
    }
}

/// Steps the lines in `slots[1]` to `slots[count]`.
template <std::size_t count, Rim rim, bool has_short_chunks, class Gates>
HWY_INLINE void sweep_along(const Gates& gates, const LineLayout& layout, Word* const* slots) {
    const std::int64_t last = layout.length - 1;
    std::array<Word*, count + 2> lines;
    std::array<Vector, count + 2> before_start{};
    std::array<Vector, count + 2> past_end{};
#pragma GCC unroll 6
    for (std::size_t i = 0; i < count + 2; ++i) {
        lines[i] = slots[i];
        before_start[i] =
            from_left<rim>(layout, chunk_ends<has_short_chunks>(layout, lines[i], last));
        past_end[i] = from_right<rim>(layout, load_at(lines[i], 0));
    }
    const auto column = [&](std::int64_t at) VIVACE_INLINE_LAMBDA {
        return [&lines, at](std::size_t i) VIVACE_INLINE_LAMBDA { return load_at(lines[i], at); };
    };
    const auto into_column = [&](std::int64_t at) VIVACE_INLINE_LAMBDA {
        return [&lines, at](std::size_t i, Vector next)
                   VIVACE_INLINE_LAMBDA { store_at(lines[i], at, next); };
    };

    Sweep<Gates, count> sweep([&](std::size_t i) VIVACE_INLINE_LAMBDA { return before_start[i]; },
                              column(0));
    in_threes(last, [&](std::int64_t at) VIVACE_INLINE_LAMBDA {
        sweep.advance(gates, column(at + 1), into_column(at));
    });
    sweep.advance(
        gates, [&](std::size_t i) VIVACE_INLINE_LAMBDA { return past_end[i]; }, into_column(last));
    if constexpr (has_short_chunks) {
        for (std::size_t i = 0; i < count; ++i) {
            fill_short_chunks<rim>(layout, slots[i]);
        }
    }
}

/// As `sweep_along` for one line, two vectors at a step. A `known_length` keeps a short line in
/// registers.
template <std::size_t known_length, Rim rim, bool has_short_chunks, class Gates>
HWY_INLINE void sweep_by_pairs(const Gates& gates, const LineLayout& layout, Word* const* slots) {
    const std::int64_t last = (known_length != 0 ? known_length : layout.length) - 1;
    const std::array lines = {slots[0], slots[1], slots[2]};
    const auto column = [&](std::int64_t at) VIVACE_INLINE_LAMBDA {
        return Gates::triple(load_at(lines[0], at), load_at(lines[1], at), load_at(lines[2], at));
    };
    // Of the triples beyond the rim only the sums count, and it is cheaper to move those.
    const Triple final = column(last);
    Triple before = final;
    if constexpr (has_short_chunks) {
        const Triple sooner = column(last - 1);
        before.ones = select_bits(load_lanes(layout.short_chunks), sooner.ones, final.ones);
        before.twos = select_bits(load_lanes(layout.short_chunks), sooner.twos, final.twos);
    }
    before.ones = from_left<rim>(layout, before.ones);
    before.twos = from_left<rim>(layout, before.twos);
    Triple first = column(0);
    Triple past_end = first;
    past_end.ones = from_right<rim>(layout, first.ones);
    past_end.twos = from_right<rim>(layout, first.twos);

    std::int64_t at = 0;
    const auto step_two = [&](const Triple& second, const Triple& after) VIVACE_INLINE_LAMBDA {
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
        step_two(known_length != 0 ? final : column(last), past_end);
    } else {
        store_at(lines[0], last, gates.next(before, column(last), past_end));
    }
    if constexpr (has_short_chunks) {
        fill_short_chunks<rim>(layout, slots[0]);
    }
}

/// Writes the next generation into `count` slots.
using SlotStepper = void (*)(const Circuit&, const LineLayout&, Word* const* slots,
                             std::int64_t count);

template <class Gates, Rim rim, bool has_short_chunks, std::size_t known_length = 0>
void step_along(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
                std::int64_t count) {
    const Gates gates(circuit);
    std::int64_t done = 0;
    // Only here are there registers to spare for two lines, which then share their loads.
    if constexpr (HWY_TARGET == HWY_AVX3 && Gates::kind == Circuit::Kind::life) {
        for (; done + 2 <= count; done += 2) {
            sweep_along<2, rim, has_short_chunks>(gates, layout, slots + done);
        }
    }
    for (; done < count; ++done) {
        if constexpr (gains_by_pairs<Gates>) {
            sweep_by_pairs<known_length, rim, has_short_chunks>(gates, layout, slots + done);
        } else {
            sweep_along<1, rim, has_short_chunks>(gates, layout, slots + done);
        }
    }
}

/// For a stack whose boards differ in their rules (see `Pass::coefficients`).
inline void step_with_own_rules(const Word* coefficients, const LineLayout& layout,
                                Word* const* slots, std::int64_t count) {
    const TotalisticGates<Wiring::mixed, ComputedLeaves> gates(coefficients);
    for (std::int64_t done = 0; done < count; ++done) {
        sweep_along<1, Rim::apart, false>(gates, layout, slots + done);
    }
}

/// For Life alone, which does not care that these triples are rows.
template <class Gates, std::size_t length, Rim rim, bool has_short_chunks>
void step_down(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
               std::int64_t count) {
    const Gates gates(circuit);
    const auto line_in = [&](std::int64_t slot) VIVACE_INLINE_LAMBDA {
        return [&layout, line = slots[slot]](std::size_t i) VIVACE_INLINE_LAMBDA {
            if (i == 0) {
                return from_left<rim>(layout,
                                      chunk_ends<has_short_chunks>(layout, line, length - 1));
            }
            return i > length ? from_right<rim>(layout, load_at(line, 0)) : load_at(line, i - 1);
        };
    };
    Sweep<Gates, length> sweep(line_in(0), line_in(1));
    in_threes(count, [&](std::int64_t slot) VIVACE_INLINE_LAMBDA {
        Word* const line = slots[slot];
        if constexpr (length == 4) { // Which would otherwise need more registers than there are.
            sweep.reload(line_in(slot + 1));
        }
        sweep.advance(gates, line_in(slot + 2),
                      [line](std::size_t i, Vector next)
                          VIVACE_INLINE_LAMBDA { store_at(line, i, next); });
        if constexpr (has_short_chunks) {
            fill_short_chunks<rim>(layout, line);
        }
    });
}

/// Lines of one vector, in which the bits past the board's width must stay clear.
template <class Gates>
void step_narrow(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
                 std::int64_t count) {
    const Gates gates(circuit);
    const NarrowRim rim(layout);
    const auto line_in = [&](std::int64_t slot) VIVACE_INLINE_LAMBDA {
        return [&rim, row = load_at(slots[slot], 0)](std::size_t i) VIVACE_INLINE_LAMBDA {
            return i == 0 ? rim.from_left(row) : i == 1 ? row : rim.from_right(row);
        };
    };
    if constexpr (Gates::kind == Circuit::Kind::table) { // Whose triples must be columns.
        for (std::int64_t slot = 0; slot < count; ++slot) {
            const auto column = [&](std::size_t i) VIVACE_INLINE_LAMBDA {
                return Gates::triple(line_in(slot)(i), line_in(slot + 1)(i), line_in(slot + 2)(i));
            };
            store_at(slots[slot], 0, rim.within(gates.next(column(0), column(1), column(2))));
        }
    } else {
        Sweep<Gates, 1> sweep(line_in(0), line_in(1));
        in_threes(count, [&](std::int64_t slot) VIVACE_INLINE_LAMBDA {
            sweep.advance(gates, line_in(slot + 2),
                          [&](std::size_t /*place*/, Vector next)
                              VIVACE_INLINE_LAMBDA { store_at(slots[slot], 0, rim.within(next)); });
        });
    }
}

/// For a circuit that has machine code.
inline void step_compiled(const Circuit& circuit, const LineLayout& layout, Word* const* slots,
                          std::int64_t count) {
    constexpr std::int64_t most_lines = 32;
    const std::int64_t last = layout.length - 1;
    const Sweeps::Lines step_line = circuit.code()->lines;
    const NarrowRim narrow(layout);
    HWY_ALIGN std::array<Word, 2 * (most_lines + 2) * lane_count> ends;
    for (; count > 0; count -= most_lines, slots += most_lines) {
        const std::int64_t lines = std::min(count, most_lines);
        for (std::int64_t i = 0; i < lines + 2; ++i) {
            const Vector start = load_at(slots[i], 0);
            const Vector end = layout.has_short_chunks ? chunk_ends<true>(layout, slots[i], last)
                                                       : load_at(slots[i], last);
            const auto keep = [&](Vector before, Vector after) VIVACE_INLINE_LAMBDA {
                store_at(ends.data(), 2 * i, before);
                store_at(ends.data(), (2 * i) + 1, after);
            };
            if (layout.rim == Rim::narrow) {
                keep(narrow.from_left(start), narrow.from_right(start));
            } else if (layout.rim == Rim::apart) {
                keep(from_left<Rim::apart>(layout, end), from_right<Rim::apart>(layout, start));
            } else {
                keep(from_left<Rim::linked>(layout, end), from_right<Rim::linked>(layout, start));
            }
        }
        for (std::int64_t i = 0; i < lines; ++i) {
            step_line(slots[i], layout.length, slots[i + 1], slots[i + 2],
                      &ends[2 * i * lane_count]);
            if (layout.rim == Rim::narrow) {
                store_at(slots[i], 0, narrow.within(load_at(slots[i], 0)));
            } else if (layout.has_short_chunks) {
                fill_short_chunks<Rim::linked>(layout, slots[i]);
            }
        }
    }
}

template <class Gates, std::size_t length, Rim rim, bool has_short_chunks>
constexpr SlotStepper stepper_for_short() {
    if constexpr (gains_by_pairs<Gates>) {
        return step_along<Gates, rim, has_short_chunks, length>;
    } else {
        return step_down<Gates, length, rim, has_short_chunks>;
    }
}

template <class Gates, Rim rim, bool has_short_chunks>
SlotStepper stepper_for_length(std::int64_t length) {
    if constexpr (Gates::kind == Circuit::Kind::life) {
        switch (length) {
        case 2:
            return stepper_for_short<Gates, 2, rim, has_short_chunks>();
        case 3:
            return stepper_for_short<Gates, 3, rim, has_short_chunks>();
        case 4:
            return stepper_for_short<Gates, 4, rim, has_short_chunks>();
        default:
            break;
        }
    }
    return step_along<Gates, rim, has_short_chunks>;
}

/// Only beside few gates do the cheaper rims repay their code.
constexpr bool has_few_gates(Circuit::Kind kind) {
    return HWY_TARGET == HWY_AVX3 ? kind != Circuit::Kind::table
                                  : HWY_TARGET != HWY_SCALAR && kind == Circuit::Kind::life;
}

inline SlotStepper slot_stepper_for(const CompiledRule& rule, const LineLayout& layout) {
    if (rule.from(false).code() != nullptr) {
        return step_compiled;
    }
    return with_gates(rule.kind(), [&layout]<class Gates>() HWY_ATTR -> SlotStepper {
        if (layout.rim == Rim::apart) {
            return step_along<Gates, Rim::apart, false>;
        }
        if (layout.rim == Rim::narrow) {
            return step_narrow<Gates>;
        }
        if constexpr (has_few_gates(Gates::kind)) {
            const bool uneven = layout.has_short_chunks;
            switch (layout.rim) {
            case Rim::dead:
                return (uneven ? stepper_for_length<Gates, Rim::dead, true>
                               : stepper_for_length<Gates, Rim::dead, false>)(layout.length);
            case Rim::wrap:
                return (uneven ? stepper_for_length<Gates, Rim::wrap, true>
                               : stepper_for_length<Gates, Rim::wrap, false>)(layout.length);
            default:
                if (!uneven) {
                    return step_along<Gates, Rim::linked, false>;
                }
            }
        }
        return step_along<Gates, Rim::linked, true>;
    });
}

} // namespace vivace::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
