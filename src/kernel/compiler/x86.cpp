#include "kernel/compiler/machine_code.hpp"

#if defined(__x86_64__)

#include <algorithm>
#include <array>
#include <utility>

#include <xbyak/xbyak.h>

#include "kernel/compiler/places.hpp"

namespace vivace::detail {
namespace {

/// Writes one of the `Sweeps`. Its pointers are moved to the end of their runs, so that one index,
/// in `rsi`, rises to 0.
class SweepWriter : public Xbyak::CodeGenerator {
public:
    SweepWriter(const GateList& list, SweepKind kind, Simd simd, std::vector<std::uint8_t>& room)
        : CodeGenerator(room.size(), room.data()), list_(&list), is_rows_(kind == SweepKind::rows),
          places_(list, is_rows_), bytes_(8 * words_per_vector(simd)),
          scratch_(bytes_ == 64 ? 30 : 15) {
        setDefaultJmpNEAR(true);
        push(rbp);
        mov(rbp, rsp);
        const int frame = std::max(0, places_.count - scratch_) * bytes_;
        // Windows grows a stack only if its pages are first touched in order.
        for (int depth = 4096; depth < frame + bytes_; depth += 4096) {
            test(dword[rbp - depth], eax);
        }
        sub(rsp, frame);
        and_(rsp, -bytes_);

        // A line's last step reads from the ends, and so is outside the loop.
        imul(rsi, rsi, bytes_);
        if (is_rows_) {
            lea(rdi, ptr[rdi + rsi + bytes_]);
        } else {
            sub(rsi, bytes_);
            for (const Xbyak::Reg64& line : {rdi, rdx, rcx}) {
                add(line, rsi);
            }
        }
        neg(rsi);
        write_step(1, is_rows_ ? in_lines(-1) : in_ends(0), 2);
        write_step(2, in_lines(0), 1);

        std::array<Xbyak::Label, turns> exits;
        Xbyak::Label again;
        test(rsi, rsi);
        jz(exits[0]);
        L(again);
        for (int turn = 0; turn < turns; ++turn) {
            write_step(turn, in_lines(1), 0);
            add(rsi, bytes_);
            turn + 1 < turns ? jz(exits[turn + 1]) : jnz(again);
        }
        for (int turn = 0; turn < turns; ++turn) {
            L(exits[turn]);
            if (!is_rows_) {
                write_step(turn, in_ends(1), 0);
            }
            leave();
            ret();
        }
    }

private:
    /// Where a triple's cells are read, by `TripleCell`.
    using Source = std::array<Xbyak::RegExp, cells_in_triple>;

    Source in_lines(int ahead) const {
        const Xbyak::RegExp index = rsi + (std::ptrdiff_t{ahead} * bytes_);
        return {(is_rows_ ? rdi : rdx) + index, rdi + index, rcx + index};
    }
    Source in_ends(std::size_t end) const {
        const auto of_line = [&](std::size_t line) { return r8 + (((2 * line) + end) * bytes_); };
        return {of_line(1), of_line(0), of_line(2)};
    }

    /// A step that comes `early` steps before the first result makes only what reaches that far.
    void write_step(int turn, const Source& source, int early) {
        for (int value = 0; std::cmp_less(value, places_.reach.size()); ++value) {
            if (places_.reach[value] < early) {
                continue;
            }
            const int place = place_of({value}, turn);
            int made = is_slot(place) ? scratch_ : place;
            if (value >= cells_in_triple) {
                made = write_gate(list_->gates[value - cells_in_triple], turn, made);
            } else if (is_rows_ && value != middle_cell) {
                write_shift(made, place_of({middle_cell}, turn), value == first_cell);
            } else {
                load(made, ptr[source[value]]);
            }
            is_slot(place) ? store(slot(place), made) : fetch(place, made);
        }
        if (early == 0) {
            store(ptr[rdi + rsi], in_register(place_of(list_->result, turn), scratch_));
        }
    }

    void write_shift(int target, int row, bool leftward) {
        if (bytes_ == 16) {
            fetch(target, row);
            leftward ? paddq(vector(target), vector(target)) : psrlq(vector(target), 1);
            return;
        }
        const Xbyak::Xmm from = vector(in_register(row, target));
        leftward ? vpaddq(vector(target), from, from) : vpsrlq(vector(target), from, 1);
    }

    /// Returns the register of the result: `target`, unless that would overwrite an input too soon.
    int write_gate(const Gate& gate, int turn, int target) {
        std::vector<int> from(gate.inputs.size());
        std::ranges::transform(gate.inputs, from.begin(),
                               [&](Operand input) { return place_of(input, turn); });
        if (bytes_ == 64 && (from.size() != 2 || instruction_for(gate) == nullptr)) {
            return write_ternary(gate, turn, target, from);
        }
        // Only the second operand may be in memory, and SSE's result overwrites the first.
        if (gate.table != Gate::only_second && (is_slot(from[0]) || from[1] == target)) {
            std::swap(from[0], from[1]);
        }
        if (from[1] == target && (bytes_ == 16 || is_slot(from[0]))) {
            target = scratch_;
        }
        if (bytes_ == 16) {
            fetch(target, from[0]);
            with_operand(from[1], [&](const Xbyak::Operand& second) {
                write_sse(gate, vector(target), second);
            });
        } else {
            const Xbyak::Xmm first = vector(in_register(from[0], target));
            with_operand(from[1], [&](const Xbyak::Operand& second) {
                (this->*instruction_for(gate))(vector(target), first, second);
            });
        }
        return target;
    }

    /// The instruction overwrites its first operand, and only its last may be in memory.
    int write_ternary(const Gate& gate, int turn, int target, std::vector<int> from) {
        from.resize(3, from[0]);
        std::ranges::sort(from, {}, [&](int place) { return place == target ? -1 : place; });
        const std::uint8_t table = gate.table_over([&](Operand input) {
            return table_of_input(2 -
                                  (std::ranges::find(from, place_of(input, turn)) - from.begin()));
        });
        fetch(target, from[0]);
        const Xbyak::Xmm second = vector(in_register(from[1], scratch_ + 1));
        with_operand(from[2], [&](const Xbyak::Operand& third) {
            vpternlogq(vector(target), second, third, table);
        });
        return target;
    }

    using Instruction = void (CodeGenerator::*)(const Xbyak::Xmm&, const Xbyak::Xmm&,
                                                const Xbyak::Operand&);
    Instruction instruction_for(const Gate& gate) const {
        const bool is_wide = bytes_ == 64;
        switch (gate.table & 0xFU) {
        case Gate::both:
            return is_wide ? &CodeGenerator::vpandq : &CodeGenerator::vpand;
        case Gate::either:
            return is_wide ? &CodeGenerator::vporq : &CodeGenerator::vpor;
        case Gate::differ:
            return is_wide ? &CodeGenerator::vpxorq : &CodeGenerator::vpxor;
        case Gate::only_second:
            return is_wide ? &CodeGenerator::vpandnq : &CodeGenerator::vpandn;
        default:
            return nullptr;
        }
    }
    void write_sse(const Gate& gate, const Xbyak::Xmm& target, const Xbyak::Operand& second) {
        switch (gate.table) {
        case Gate::both:
            return pand(target, second);
        case Gate::either:
            return por(target, second);
        case Gate::differ:
            return pxor(target, second);
        default:
            return pandn(target, second);
        }
    }

    /// A register's number, or `first_slot` and up.
    int place_of(Operand operand, int turn) const {
        const int place = places_.of(operand, turn);
        return place < scratch_ ? place : first_slot + place - scratch_;
    }
    static bool is_slot(int place) { return place >= first_slot; }
    Xbyak::Address slot(int place) const {
        return ptr[rsp + (static_cast<std::size_t>(place - first_slot) * bytes_)];
    }
    Xbyak::Xmm vector(int number) const {
        const auto wide = bytes_ == 64 ? Xbyak::Operand::ZMM : Xbyak::Operand::YMM;
        return Xbyak::Xmm(number, bytes_ == 16 ? Xbyak::Operand::XMM : wide, 8 * bytes_);
    }
    template <class Write>
    void with_operand(int place, const Write& write) {
        is_slot(place) ? write(slot(place)) : write(vector(place));
    }

    void load(int target, const Xbyak::Operand& from) {
        bytes_ == 16 ? movaps(vector(target), from) : vmovaps(vector(target), from);
    }
    void store(const Xbyak::Address& to, int from) {
        bytes_ == 16 ? movaps(to, vector(from)) : vmovaps(to, vector(from));
    }
    void fetch(int target, int place) {
        if (place != target) {
            with_operand(place, [&](const Xbyak::Operand& from) { load(target, from); });
        }
    }
    /// The register that has `place`; a slot is loaded into `spare`.
    int in_register(int place, int spare) {
        fetch(is_slot(place) ? spare : place, place);
        return is_slot(place) ? spare : place;
    }

    static constexpr int first_slot = 32;

    const GateList* list_;
    bool is_rows_;
    Places places_;
    int bytes_;
    /// The registers from this one up hold no value for longer than a gate.
    int scratch_;
};

} // namespace

std::vector<std::uint8_t> assemble(const GateList& list, SweepKind kind, Simd simd) {
    constexpr int most_bytes_per_gate = 8 * 4 * 11; // Steps, instructions, and their bytes.
    std::vector<std::uint8_t> code((list.gates.size() + 8) * most_bytes_per_gate);
    code.resize(SweepWriter(list, kind, simd, code).getSize());
    return code;
}

} // namespace vivace::detail

#else

std::vector<std::uint8_t> vivace::detail::assemble(const GateList& /*list*/, SweepKind /*kind*/,
                                                   Simd /*simd*/) {
    return {};
}

#endif
