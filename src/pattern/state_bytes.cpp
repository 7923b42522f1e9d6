/// Between planes of bits and a byte for each cell, eight cells at a time.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

using StateWord = std::array<std::uint8_t, word_bits>;

constexpr Word low_bit_of_each_byte = 0x0101010101010101U;

Word plane_of(const StateWord& states, std::size_t plane) {
    const auto eights = std::bit_cast<std::array<Word, 8>>(states);
    Word bits = 0;
    for (std::size_t i = 0; i < eights.size(); ++i) {
        bits |= gather_low_bits(eights[i] >> plane) << (8 * i);
    }
    return bits;
}

void add_plane_to(StateWord& states, Word bits, std::size_t plane) {
    auto eights = std::bit_cast<std::array<Word, 8>>(states);
    for (std::size_t i = 0; i < eights.size(); ++i) {
        const Word picked =
            (((bits >> (8 * i)) & 0xffU) * low_bit_of_each_byte) & 0x8040201008040201U;
        eights[i] |= (((picked + 0x7f7f7f7f7f7f7f7fU) >> 7U) & low_bit_of_each_byte) << plane;
    }
    states = std::bit_cast<StateWord>(eights);
}

/// Calls `visit(word, plane, bits)` for each word of each plane of a row.
template <class Visit>
void for_each_plane_word(std::span<const std::uint8_t> row, std::size_t planes,
                         const Visit& visit) {
    for (std::size_t x = 0; x < row.size(); x += word_bits) {
        StateWord states{};
        std::memcpy(states.data(), &row[x], std::min(row.size() - x, states.size()));
        for (std::size_t plane = 0; plane < planes; ++plane) {
            visit(x / word_bits, plane, plane_of(states, plane));
        }
    }
}

} // namespace

StatesBuilder::StatesBuilder(int states) : planes_(planes_for(states)) {}

void StatesBuilder::add_run(std::int64_t x, std::int64_t y, std::int64_t length, int state) {
    for (auto bits = static_cast<unsigned>(state); bits != 0; bits &= bits - 1) {
        planes_.at(std::countr_zero(bits)).add_run(x, y, length);
    }
}

void StatesBuilder::add_row(std::int64_t x, std::int64_t y, std::span<const std::uint8_t> states) {
    for_each_plane_word(states, planes_.size(),
                        [&](std::int64_t word, std::size_t plane, Word bits) {
                            planes_[plane].add_word(x + (word * word_bits), y, bits);
                        });
}

Cells StatesBuilder::build() && {
    std::vector<Cells> planes;
    planes.reserve(planes_.size());
    for (CellsBuilder& plane : planes_) {
        planes.push_back(std::move(plane).build());
    }
    return Cells::from_planes(std::move(planes));
}

StateBitmaps::StateBitmaps(std::int64_t width, std::int64_t height, int states) {
    for (int plane = 0; plane < planes_for(states); ++plane) {
        planes_.emplace_back(width, height);
    }
}

void StateBitmaps::set_row(std::int64_t y, std::span<const std::uint8_t> states) {
    for_each_plane_word(states, planes_.size(),
                        [&](std::size_t word, std::size_t plane, Word bits) {
                            planes_[plane].row(y)[word] = bits;
                        });
}

Cells StateBitmaps::build(const Integer& x, const Integer& y) && {
    std::vector<Cells> planes;
    planes.reserve(planes_.size());
    for (Bitmap& plane : planes_) {
        planes.emplace_back(std::move(plane), x, y);
    }
    return Cells::from_planes(std::move(planes));
}

StateRows::StateRows(const Cells& cells, const Rect& area) {
    for (const Cells& plane : cells.planes()) {
        planes_.push_back(plane.share_bitmap(area));
    }
}

void StateRows::get_row(std::int64_t y, std::span<std::uint8_t> states) const {
    for (std::size_t x = 0; x < states.size(); x += word_bits) {
        StateWord word{};
        for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
            if (const Word bits = planes_[plane]->row(y)[x / word_bits]; bits != 0) {
                add_plane_to(word, bits, plane);
            }
        }
        std::memcpy(&states[x], word.data(), std::min(states.size() - x, word.size()));
    }
}

void for_each_state_tile(
    const Cells& cells, const Rect& frame,
    const std::function<void(std::int64_t x, std::int64_t y, const StateTile&)>& visit) {
    cells.occupied().for_each_tile(frame, [&](std::int64_t x, std::int64_t y, const Tile&) {
        const StateRows rows(cells, {frame.x + x, frame.y + y, word_bits, word_bits});
        StateTile tile;
        for (std::int64_t row = 0; row < word_bits; ++row) {
            rows.get_row(row, tile[row]);
        }
        visit(x, y, tile);
    });
}

void for_each_state_run(const Cells& cells, const Rect& frame,
                        const std::function<void(std::int64_t x, std::int64_t y,
                                                 std::int64_t length, int state)>& visit) {
    ChargedVector<std::pair<std::int64_t, StateTile>> band;
    std::int64_t top = 0;
    const auto visit_band = [&] {
        for (std::int64_t row = 0; row < word_bits; ++row) {
            std::int64_t start = 0;
            std::int64_t end = 0;
            int state = 0;
            const auto finish_run = [&] {
                if (state != 0) {
                    visit(start, top + row, end - start, state);
                }
            };
            for (const auto& [left, tile] : band) {
                for (std::int64_t x = left; x < left + word_bits; ++x) {
                    if (const int cell = tile[row][x - left]; cell != state || x != end) {
                        finish_run();
                        start = x;
                        state = cell;
                    }
                    end = x + 1;
                }
            }
            finish_run();
        }
        band.clear();
    };
    for_each_state_tile(cells, frame, [&](std::int64_t x, std::int64_t y, const StateTile& tile) {
        if (y != top) {
            visit_band();
            top = y;
        }
        check_limits_at(band.size() + 1);
        band.emplace_back(x, tile);
    });
    visit_band();
}

} // namespace vivace::detail
