#include "kernel/states/table_lookup.hpp"

#include <bit>
#include <cstring>

#include "kernel/states/cell_kernel.hpp"

namespace vivace::detail {
namespace {

constexpr unsigned table_cache_bits = 17;
constexpr std::size_t lines_per_word = 64;

/// The states that `line` could take at `input`, in any of its images.
StateSet states_taken(const TableRule& table, const TableRule::Line& line, std::size_t input) {
    StateSet taken;
    for (const std::vector<int>& image : table.images) {
        taken |= table.variables[line.entries[image[input]]].set;
    }
    for (std::size_t entry = 1; table.any_order && input > 0 && entry < table.inputs.size();
         ++entry) {
        taken |= table.variables[line.entries[entry]].set;
    }
    return taken;
}

} // namespace

TableLookup::TableLookup(TableRule table)
    : table_(std::move(table)), words_((table_.lines.size() + lines_per_word - 1) / lines_per_word),
      candidates_(row_of(table_.inputs.size(), 0)), cache_(std::size_t{1} << table_cache_bits) {
    for (std::size_t line = 0; line < table_.lines.size(); ++line) {
        for (std::size_t input = 0; input < table_.inputs.size(); ++input) {
            const StateSet taken = states_taken(table_, table_.lines[line], input);
            for (int state = 0; state < table_.states; ++state) {
                candidates_[row_of(input, state) + (line / lines_per_word)] |=
                    std::uint64_t{taken[state]} << (line % lines_per_word);
            }
        }
    }
}

int TableLookup::search(const TableCells& cells) const {
    for (std::size_t word = 0; word < words_; ++word) {
        std::uint64_t lines = ~std::uint64_t{0};
        for (std::size_t input = 0; input < table_.inputs.size() && lines != 0; ++input) {
            lines &= candidates_[row_of(input, cells[input]) + word];
        }
        for (; lines != 0; lines &= lines - 1) {
            const std::size_t line = (word * lines_per_word) + std::countr_zero(lines);
            if (const auto state = match_line(table_, table_.lines[line], cells)) {
                return *state;
            }
        }
    }
    return cells[0];
}

int TableLookup::next(const TableCells& cells) const {
    // Nine cells and a result do not fit one word. But multiplying by an odd number loses nothing,
    // and the slot, with the centre, tells the top of the product. The rest is kept, over a bit
    // that marks the slot as filled, the centre and the result.
    std::uint64_t neighbours = 0;
    std::memcpy(&neighbours, &cells[1], sizeof neighbours);
    const std::uint64_t mixed = neighbours * 0x9e3779b97f4a7c15U;
    const std::uint64_t centre = cells[0];
    std::atomic<std::uint64_t>& slot = cache_[(mixed >> (64 - table_cache_bits)) ^ (centre * 509)];
    const std::uint64_t key = (mixed << table_cache_bits) | 0x10000U | (centre << 8U);
    if (const std::uint64_t state = slot.load(std::memory_order_relaxed) ^ key; state <= 0xff) {
        return static_cast<int>(state);
    }
    const int state = search(cells);
    slot.store(key | static_cast<unsigned>(state), std::memory_order_relaxed);
    return state;
}

void TableLookup::step(const CellPatch& patch) const {
    // Inputs that the table lacks read the centre again, which changes no result.
    std::array<std::ptrdiff_t, 9> offsets{};
    std::ranges::transform(table_.inputs, offsets.begin(), [&](CellOffset input) {
        return (input.dy * patch.in_stride) + input.dx;
    });
    for (int y = 0; y < patch.height; ++y) {
        for (int x = 0; x < patch.width; ++x) {
            const std::uint8_t* const centre = patch.in + (y * patch.in_stride) + x;
            TableCells cells;
            std::ranges::transform(offsets, cells.begin(),
                                   [&](std::ptrdiff_t offset) { return centre[offset]; });
            patch.out[(y * patch.out_stride) + x] = static_cast<std::uint8_t>(next(cells));
        }
    }
}

} // namespace vivace::detail
