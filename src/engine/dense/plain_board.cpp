#include "engine/dense/plain_board.hpp"

#include <algorithm>

#include "core/topology.hpp"

namespace vivace::detail {

bool has_straight_edges(const Grid& grid) {
    return grid.topology() == Grid::Topology::plane ||
           (grid.topology() == Grid::Topology::torus && grid.shift_x() == 0 && grid.shift_y() == 0);
}

PlainStepper::PlainStepper(const Grid& grid, int threads) : grid_(grid) {
    constexpr std::int64_t fewest_rows = 64; // So that the bands' own rows stay a small share.
    const std::int64_t count = std::clamp<std::int64_t>(grid.height() / fewest_rows, 1, threads);
    for (std::int64_t band = 0; band < count; ++band) {
        bands_.emplace_back(grid.width(), grid.height(), band, count);
    }
    if (!has_straight_edges(grid)) {
        ends_.resize(grid.height() + 2);
    }
}

bool PlainStepper::cell_at(const Bitmap& board, std::int64_t x, std::int64_t y) const {
    const std::optional<Point> cell = resolve(grid_, {x, y});
    return cell && board.get(cell->x, cell->y);
}

void PlainStepper::copy_row(const Bitmap& board, std::int64_t y, std::vector<Word>& copy) const {
    const std::int64_t height = board.height();
    if (y >= 0 && y < height) {
        copy.assign(board.row(y).begin(), board.row(y).end());
    } else if (!has_straight_edges(grid_)) {
        copy.assign(board.words_per_row(), 0);
        for (std::int64_t x = 0; x < board.width(); ++x) {
            copy[x / word_bits] |= Word{cell_at(board, x, y)} << (x % word_bits);
        }
    } else if (grid_.topology() == Grid::Topology::torus) {
        copy_row(board, y < 0 ? height - 1 : 0, copy);
    }
}

void PlainStepper::step_band(Bitmap& board, const Circuit& circuit, std::size_t index,
                             const Revise& revise) {
    RowBand& band = bands_[index];
    const std::size_t words = board.words_per_row();
    const bool wraps = grid_.topology() == Grid::Topology::torus;
    // A call to memcpy costs more than stepping a one-word row.
    const auto copy = [words](const Word* from, Word* to) {
        *to = *from;
        if (words > 1) {
            std::copy_n(from, words, to);
        }
    };
    std::size_t gathered = 0;
    const auto store_revised = [&](std::int64_t y, const Word* row) {
        const std::span<Word> changes = changes_[index];
        Word* const old = board.row(y).data();
        std::transform(old, old + words, row, &changes[gathered], std::bit_xor());
        gathered += words;
        if (gathered == changes.size() || y + 1 == band.end()) {
            Word* const first = old + words - gathered;
            revise(y + 1 - static_cast<std::int64_t>(gathered / words), changes.first(gathered));
            std::transform(first, old + words, changes.begin(), first, std::bit_xor());
            gathered = 0;
        }
    };
    band.step(
        circuit, [&](std::int64_t y, Word* row) { copy(board.row(y).data(), row); },
        [&](std::int64_t y, const Word* row) {
            return ends_.empty() ? ends_of(row, board.width(), wraps) : ends_[y + 1];
        },
        [&](std::int64_t y, const Word* row) {
            if (revise) {
                store_revised(y, row);
            } else {
                copy(row, board.row(y).data());
            }
        });
}

void PlainStepper::step(Bitmap& board, const Circuit& circuit, Team& team, const Revise& revise) {
    if (revise && changes_.empty()) {
        constexpr std::int64_t words_at_once = 512;
        const auto words = static_cast<std::int64_t>(board.words_per_row());
        const std::int64_t rows =
            std::clamp<std::int64_t>(words_at_once / words, 1, board.height());
        changes_ = std::vector(bands_.size(), std::vector<Word>(rows * words));
    }
    for (std::int64_t i = 0; i < std::ssize(ends_); ++i) {
        ends_[i] = {cell_at(board, -1, i - 1), cell_at(board, board.width(), i - 1)};
    }
    for (RowBand& band : bands_) {
        band.copy_surroundings([&](std::int64_t y, auto& copy) { copy_row(board, y, copy); });
    }
    if (bands_.size() == 1) {
        step_band(board, circuit, 0, revise);
        return;
    }
    team.run([&](int member) {
        for (std::size_t band = member; band < bands_.size(); band += team.size()) {
            step_band(board, circuit, band, revise);
        }
    });
}

} // namespace vivace::detail
