/// Hundreds of small boards at once, each in its own bit of the vectors, so that a vector holds the
/// same cell of all of them and nothing is ever shifted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/dense/slab.hpp"
#include "engine/matrix/matrix.hpp"

namespace vivace::detail {

class Batch {
public:
    /// The most boards in a batch, on the active instruction set.
    static std::size_t capacity();

    Batch(const Stack& boards, Edges edges, const CompiledRule& rule);

    /// Gives each board a Life-like rule of its own, as `Circuit::coefficients`.
    void set_rules(std::span<const std::uint32_t> circuits);
    void advance(std::int64_t generations);

    /// Puts each board's population `stride` places after that of the one before.
    void count(std::int64_t* populations, std::size_t stride);
    /// The cells, as `Stack::unpack` takes them.
    void read(std::vector<Word>& cells) const;

private:
    std::size_t words() const;

    std::size_t boards_;
    const CompiledRule* rule_;
    Slab slab_;
    std::vector<Word> coefficients_;
    std::vector<Word> counts_;
};

} // namespace vivace::detail
