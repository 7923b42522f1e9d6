/// A gate list as two loops of machine code, which between them serve every engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/rule/two_state.hpp"
#include "kernel/compiler/gate_list.hpp"
#include "kernel/simd.hpp"

#if defined(__x86_64__)
#define VIVACE_GENERATED_CALL __attribute__((sysv_abi)) // On Windows too.
#else
#define VIVACE_GENERATED_CALL
#endif

namespace vivace::detail {

/// Every pointer is to aligned vectors, and `count` is at least 1.
struct Sweeps {
    /// Advances vectors 1 to `count` in place, where each word is a row with its leftmost cell in
    /// bit 0, and the vectors before and after hold the rows above and below.
    using Rows = void(VIVACE_GENERATED_CALL*)(void* rows, std::size_t count);
    /// Triple i is vector i of the three lines. For each line in turn, `ends` has the vector before
    /// its first and the one after its last. The next state of the `middle` line is written over
    /// the `first`.
    using Lines = void(VIVACE_GENERATED_CALL*)(void* first, std::size_t count, const void* middle,
                                               const void* last, const void* ends);

    Rows rows = nullptr;
    Lines lines = nullptr;
    /// What the code lives in.
    std::shared_ptr<const void> memory{};
};

/// Whether `make_sweeps` has a back end for this instruction set.
constexpr bool has_back_end([[maybe_unused]] Simd simd) {
#if defined(__x86_64__)
    return simd != Simd::scalar;
#else
    return false;
#endif
}

/// Null unless the system lets them run, and they then give `transition` on all neighbourhoods.
/// Only for AVX-512 may gates have three inputs.
Sweeps make_sweeps(const GateList& list, const Transition& transition, Simd simd);

enum class SweepKind : std::uint8_t { rows, lines };

/// The back end: code that runs wherever it is put. It is empty on other processors than x86-64.
std::vector<std::uint8_t> assemble(const GateList& list, SweepKind kind, Simd simd);

} // namespace vivace::detail
