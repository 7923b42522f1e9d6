#include <algorithm>
#include <bit>
#include <optional>

#include "core/box.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t shortest_long_run = 1 << 16;

} // namespace

void CellsBuilder::add_run(std::int64_t x, std::int64_t y, std::int64_t length) {
    if (length >= shortest_long_run) {
        long_runs_.push_back({x, y, length});
        charge_.cover(bytes(), "the pattern");
        return;
    }
    for (std::int64_t done = 0; done < length; done += word_bits) {
        add_word(x + done, y, low_bits(length - done));
    }
}

void CellsBuilder::add_word(std::int64_t x, std::int64_t y, Word word) {
    const std::int64_t offset = x & (word_bits - 1);
    const std::int64_t row = y & (word_bits - 1);
    if (const Word near = word << offset; near != 0) {
        tile_at(x >> tile_level, y >> tile_level)[row] |= near;
    }
    if (const Word far = word >> 1U >> (word_bits - 1 - offset); far != 0) {
        tile_at((x >> tile_level) + 1, y >> tile_level)[row] |= far;
    }
}

CellsBuilder::PlacedTile*& CellsBuilder::slot_for(std::int64_t column, std::int64_t row) {
    for (std::size_t place = mix_words(column, row);; ++place) {
        PlacedTile*& slot = slots_[place & (slots_.size() - 1)];
        if (slot == nullptr || (slot->column == column && slot->row == row)) {
            return slot;
        }
    }
}

Tile& CellsBuilder::tile_at(std::int64_t column, std::int64_t row) {
    PlacedTile*& slot = slot_for(column, row);
    if (slot != nullptr) {
        return slot->cells;
    }
    charge_.cover(bytes(), "the pattern");
    check_limits_at(tiles_.size() + 1);
    slot = tiles_.emplace_back(std::make_unique<PlacedTile>(PlacedTile{column, row})).get();
    if (4 * tiles_.size() > slots_.size()) {
        slots_.assign(2 * slots_.size(), nullptr);
        for (const auto& tile : tiles_) {
            slot_for(tile->column, tile->row) = tile.get();
        }
    }
    return tiles_.back()->cells;
}

std::uint64_t CellsBuilder::bytes() const {
    return (tiles_.size() * sizeof(PlacedTile)) + (slots_.size() * sizeof(void*)) +
           (long_runs_.size() * sizeof(Run));
}

Cells CellsBuilder::build() && {
    std::optional<Box> box;
    const auto include = [&](const Box& more) { box = more.joined(box.value_or(more)); };
    for (const auto& tile : tiles_) {
        Word columns = 0;
        Word rows = 0;
        for (unsigned row = 0; row < word_bits; ++row) {
            columns |= tile->cells[row];
            rows |= Word{tile->cells[row] != 0 ? 1U : 0U} << row;
        }
        include(Box{std::countr_zero(columns), std::countr_zero(rows),
                    word_bits - std::countl_zero(columns), word_bits - std::countl_zero(rows)}
                    .moved({tile->column * word_bits, tile->row * word_bits}));
    }
    for (const Run& run : long_runs_) {
        include(Box::at({run.x, run.y}, run.length, 1));
    }
    if (!box) {
        return {};
    }
    const Rect area = box->to_rect();
    constexpr double always_small = 1 << 14;
    const double bitmap_bytes = (area.width.to_double() + word_bits) * area.height.to_double() / 8;
    const bool packs_well = bitmap_bytes <= std::min(2 * static_cast<double>(bytes()),
                                                     static_cast<double>(Work().memory()));
    Cells cells =
        bitmap_bytes <= always_small || packs_well ? build_bitmap(area) : build_tree(area);
    tiles_.clear();
    return cells;
}

Cells CellsBuilder::build_bitmap(const Rect& area) const {
    Bitmap bitmap(area.width.to_int64(), area.height.to_int64());
    const std::int64_t left = area.x.to_int64();
    const std::int64_t top = area.y.to_int64();
    for (std::uint64_t visited = 0; const auto& tile : tiles_) {
        check_limits_at(++visited);
        for (std::int64_t row = 0; row < word_bits; ++row) {
            if (tile->cells[row] != 0) {
                merge_word_at(bitmap.row((tile->row * word_bits) + row - top),
                              (tile->column * word_bits) - left, tile->cells[row]);
            }
        }
    }
    for (const Run& run : long_runs_) {
        for (std::int64_t done = 0; done < run.length; done += word_bits) {
            merge_word_at(bitmap.row(run.y - top), run.x - left + done,
                          low_bits(run.length - done));
        }
    }
    return Cells(std::move(bitmap), area.x, area.y);
}

Cells CellsBuilder::build_tree(const Rect& area) const {
    const std::int64_t first_column = area.x.to_int64() >> tile_level;
    const std::int64_t first_row = area.y.to_int64() >> tile_level;
    Tree tree{std::make_shared<NodeStore>(), 0, 0, first_column * word_bits, first_row * word_bits};
    tree.level = level_to_cover(hull_of(area, {tree.x, tree.y, word_bits, word_bits}));
    NodeStore& store = *tree.store;

    std::vector<PlacedSquare> squares;
    squares.reserve(tiles_.size());
    for (const auto& tile : tiles_) {
        check_limits_at(squares.size() + 1);
        squares.push_back(
            {tile->column - first_column, tile->row - first_row, add_tile_to(store, tile->cells)});
    }
    std::vector<NodeId> parts = {join_tiles(store, std::move(squares), tree.level)};
    for (const Run& run : long_runs_) {
        parts.push_back(
            add_rectangle_to(store, {run.x - tree.x, run.y - tree.y, run.length, 1}, tree.level));
    }
    // Merging in pairs keeps most of the merges small.
    for (std::size_t gap = 1; gap < parts.size(); gap *= 2) {
        for (std::size_t i = 0; i + gap < parts.size(); i += 2 * gap) {
            parts[i] = combine(SetOperation::either, store, parts[i], parts[i + gap], tree.level);
        }
    }
    tree.root = parts.front();
    return Cells(long_runs_.empty() ? std::move(tree) : tree.compacted());
}

} // namespace vivace::detail
