#include "engine/matrix/flat_board.hpp"

#include <algorithm>

namespace vivace::detail {
namespace {

constexpr std::size_t widest_vector = 8;

} // namespace

bool FlatBoard::suits(const Matrix& board, const Integer& generations) {
    // Packing and unpacking a row on its own costs about as much as stepping this many cells here.
    constexpr std::int64_t cost_of_a_row = 1024;
    return board.contiguous_bytes() && board.width() > 1 &&
           std::max<Integer>(generations, 2) * board.width() <= cost_of_a_row;
}

FlatBoard::FlatBoard(const Matrix& board, Edges edges)
    : width_(board.width()), area_(width_ * board.height()), wraps_(edges == Edges::wrap),
      words_(words_for(area_)), margin_(words_for(2 * width_) + 2),
      bits_(words_ + (2 * margin_) + widest_vector),
      first_column_(std::min<std::size_t>(width_, words_) + widest_vector + 1) {
    Stack{board}.pack(std::span(bits_).subspan(margin_));
    for (std::int64_t at = 0; at < std::ssize(first_column_) * word_bits; at += width_) {
        first_column_[at / word_bits] |= Word{1} << (at % word_bits);
    }
}

void FlatBoard::step(const Circuit& circuit) {
    const std::int64_t start = static_cast<std::int64_t>(margin_) * word_bits;
    for (std::int64_t x = 0; wraps_ && x < width_; x += word_bits) {
        const Word wanted = low_bits(width_ - x);
        const Word first = word_at(bits_, start + x) & wanted;
        const Word last = word_at(bits_, start + area_ - width_ + x) & wanted;
        merge_word_at(bits_, start + area_ + x, first);
        merge_word_at(bits_, start - width_ + x, last);
    }
    Word* const cells = &bits_[margin_];
    step_flat(circuit, {cells, bits_.data(), words_, width_, wraps_, first_column_.data()});
    std::copy_backward(bits_.data(), &bits_[words_], cells + words_);
    cells[words_ - 1] &= low_bits(((area_ - 1) % word_bits) + 1);
    std::fill_n(bits_.data(), margin_, 0);
    std::fill_n(cells + words_, margin_ + widest_vector, 0);
}

} // namespace vivace::detail
