#include "engine/matrix/batch.hpp"

#include <algorithm>

#include "engine/dense/slicer.hpp"
#include "kernel/simd.hpp"

namespace vivace::detail {
namespace {

Slab slab_for(const Matrix& board, Edges edges) {
    const std::int64_t lanes = words_per_vector(active_simd());
    const Beyond beyond = edges == Edges::wrap ? Beyond::own_far_edge : Beyond::dead;
    return {LineLayout::of_stack(board.width(), edges == Edges::wrap, lanes),
            board.height() * lanes, 1, beyond, beyond};
}

} // namespace

std::size_t Batch::capacity() {
    return words_per_vector(active_simd()) * word_bits;
}

Batch::Batch(const Stack& boards, Edges edges, const CompiledRule& rule)
    : boards_(boards.count), rule_(&rule), slab_(slab_for(boards.first, edges)) {
    std::vector<Word> cells(words());
    boards.pack(cells);
    slice_boards(cells.data(), slab_);
}

std::size_t Batch::words() const {
    return (slab_.layout.words() * slab_.lines().size()) + 1;
}

void Batch::set_rules(std::span<const std::uint32_t> circuits) {
    constexpr std::size_t most_coefficients = 32;
    const auto lanes = static_cast<std::size_t>(slab_.layout.lanes);
    coefficients_.assign(most_coefficients * lanes, 0);
    for (std::size_t board = 0; board < circuits.size(); ++board) {
        Word* place = &coefficients_[board % lanes];
        for (Word rest = circuits[board]; rest != 0; rest >>= 1U, place += lanes) {
            *place |= (rest & 1U) << (board / lanes);
        }
    }
}

void Batch::advance(std::int64_t generations) {
    advance_slab(slab_, {.rule = rule_,
                         .generations = generations,
                         .coefficients = coefficients_.empty() ? nullptr : coefficients_.data()});
}

void Batch::count(std::int64_t* populations, std::size_t stride) {
    counts_.resize(capacity());
    count_boards(slab_, counts_.data());
    for (std::size_t board = 0; board < boards_; ++board) {
        populations[board * stride] = static_cast<std::int64_t>(counts_[board]);
    }
}

void Batch::read(std::vector<Word>& cells) const {
    cells.assign(words(), 0);
    unslice_boards(slab_, cells.data());
}

} // namespace vivace::detail
