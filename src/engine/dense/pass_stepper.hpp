#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernel/circuit.hpp"
#include "pattern/packed/bitmap.hpp"

namespace vivace::detail {

/// For a board that cannot be sliced where it lies. It stays in ordinary rows, and each pass copies
/// it out, slices it, makes many generations, and copies it back. All the memory for that is taken
/// beforehand, so that no pass can fail halfway.
class PassStepper {
public:
    PassStepper() = default;
    PassStepper(const PassStepper&) = delete;
    PassStepper& operator=(const PassStepper&) = delete;
    virtual ~PassStepper() = default;

    /// `rule` is compiled for `Triples::columns`; `generations` is at most the plan's most.
    virtual void run_pass(Bitmap& board, const CompiledRule& rule, bool from_odd_generation,
                          std::int64_t generations) = 0;
};

/// Fills `to` from `from`, starting at its bit `first`.
inline void copy_bits(std::span<const Word> from, std::int64_t first, std::span<Word> to) {
    if (first % word_bits == 0) {
        std::copy_n(&from[first / word_bits], to.size(), to.begin());
        return;
    }
    for (Word& word : to) {
        word = word_at(from, first);
        first += word_bits;
    }
}

} // namespace vivace::detail
