// The operations that read trees.
#include <algorithm>
#include <bit>

#include "core/box.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "pattern/packed/pixels.hpp"
#include "pattern/tree/fold.hpp"
#include "pattern/tree/tree.hpp"

namespace vivace::detail {
namespace {

std::uint64_t leaf_population(const Leaf& leaf) {
    return count_set_bits(std::bit_cast<std::array<Word, leaf_side / 2>>(leaf));
}

template <class Count>
std::vector<Count> populations_of(const NodeStore& store, std::span<const NodeId> squares,
                                  Level level) {
    return fold_all(
        squares, level, quarters_in(store),
        [&](NodeId id) { return Count(leaf_population(store.leaf(id))); },
        [](const Count& nw, const Count& ne, const Count& sw, const Count& se, Level) {
            return nw + ne + sw + se;
        });
}

/// Up to here a population, even times 255, fits 64 bits.
constexpr Level highest_small_level = 27;

/// The lowest or highest coordinate of a live cell, from the tree's corner. It follows the distinct
/// squares of the outermost strip that has any, and gains a bit at each level.
Integer extreme_of(const Tree& tree, LeafReader read, bool vertical, bool highest) {
    constexpr Level bits_per_batch = 32;
    const unsigned across = vertical ? 2 : 1;
    const unsigned along = vertical ? 1 : 2;
    Integer place;
    std::int64_t batch = 0;
    std::vector<NodeId> strip = {tree.root};
    std::vector<NodeId> below;
    for (Level level = tree.level; level > leaf_level; --level) {
        bool far = !highest;
        for (below.clear(); below.empty();) {
            far = !far;
            for (const NodeId id : strip) {
                const Quad quarters = tree.store->quarters(id);
                for (const unsigned q : {far ? across : 0, (far ? across : 0) + along}) {
                    if (quarters[q] != 0) {
                        below.push_back(quarters[q]);
                    }
                }
            }
        }
        std::ranges::sort(below);
        strip.assign(below.begin(), std::ranges::unique(below).begin());
        batch |= std::int64_t{far ? 1 : 0} << ((level - 1) % bits_per_batch);
        if ((level - 1) % bits_per_batch == 0) {
            place = (place << bits_per_batch) + std::exchange(batch, 0);
        }
    }
    std::uint32_t occupied = 0;
    for (const NodeId id : strip) {
        const Leaf leaf = read != nullptr ? read(tree.store->leaf(id)) : tree.store->leaf(id);
        for (unsigned row = 0; row < leaf_side; ++row) {
            occupied |= vertical ? (leaf[row] != 0 ? 1U << row : 0) : leaf[row];
        }
    }
    return (place << bits_per_batch) + batch +
           (highest ? leaf_side - 1 - std::countl_zero(occupied) : std::countr_zero(occupied));
}

/// The squares of one row that have live cells, from the left.
using Band = ChargedVector<PlacedSquare>;

/// Splits `band` `depth` times, at most 63, and visits in order the bands of the squares whose
/// columns and rows are below `end`.
void split_band(const NodeStore& store, const Band& band, Level depth, Point end,
                const std::function<void(const Band&)>& visit) {
    if (depth == 0) {
        visit(band);
        return;
    }
    for (int south = 0; south < 2; ++south) {
        const std::int64_t row = (2 * band.front().row) + south;
        Band half;
        for (const PlacedSquare& square : band) {
            for (int east = 0; east < 2; ++east) {
                const std::int64_t column = (2 * square.column) + east;
                const NodeId id = store.quarters(square.id)[(2 * south) + east];
                if (id != 0 && column << (depth - 1) < end.x && row << (depth - 1) < end.y) {
                    check_limits_at(half.size() + 1);
                    half.push_back({column, row, id});
                }
            }
        }
        if (!half.empty()) {
            split_band(store, half, depth - 1, end, visit);
        }
    }
}

/// Cuts `area` into squares of `level` from its corner, and visits their bands.
void walk_bands(const Tree& tree, const Rect& area, Level level,
                const std::shared_ptr<NodeStore>& scratch,
                const std::function<void(const Band&)>& visit) {
    if (area.width > 0 && area.height > 0) {
        const auto squares = [&](const Integer& side) {
            return ((side - 1) >> level).to_int64() + 1;
        };
        const Tree aligned =
            tree.window(scratch, area.x, area.y, std::max(level, level_to_cover(area)));
        if (!aligned.empty()) {
            split_band(*scratch, {{0, 0, aligned.root}}, aligned.level - level,
                       {squares(area.width), squares(area.height)}, visit);
        }
    }
}

Word tile_row(const NodeStore& store, NodeId tile, std::int64_t row) {
    return block_row(store, store.quarters(tile), row);
}

/// Draws a leaf that spans several pixels.
void draw_leaf(const Leaf& leaf, const PlacedSquare& place, const Viewport& viewport,
               std::span<std::uint8_t> pixels) {
    const int side = 1 << viewport.level;
    const int count = leaf_side / side;
    const std::int64_t left = place.column * count;
    const std::int64_t top = place.row * count;
    for (std::int64_t y = 0; y < count && top + y < viewport.height; ++y) {
        if (viewport.level == 0) {
            draw_cells(leaf[y] & low_bits(viewport.width - left),
                       pixels.subspan(((top + y) * viewport.width) + left));
            continue;
        }
        std::array<unsigned, leaf_side> alive{};
        for (std::int64_t row = y * side; row < (y + 1) * side; ++row) {
            Word fields = count_in_fields(leaf[row], viewport.level);
            for (int x = 0; fields != 0; ++x, fields >>= side) {
                alive[x] += fields & low_bits(side);
            }
        }
        for (std::int64_t x = 0; x < count && left + x < viewport.width; ++x) {
            pixels[((top + y) * viewport.width) + left + x] = pixel_shade(alive[x], viewport.level);
        }
    }
}

} // namespace

Rect Tree::extent() const {
    const Integer side = Integer::power_of_two(level);
    return {x, y, side, side};
}

Integer Tree::population() const {
    if (level <= highest_small_level) {
        return populations_of<std::uint64_t>(*store, {&root, 1}, level).front();
    }
    return populations_of<Integer>(*store, {&root, 1}, level).front();
}

std::optional<Rect> Tree::bounds(LeafReader read) const {
    if (empty()) {
        return std::nullopt;
    }
    const Integer left = extreme_of(*this, read, false, false);
    const Integer top = extreme_of(*this, read, true, false);
    return Rect{x + left, y + top, extreme_of(*this, read, false, true) - left + 1,
                extreme_of(*this, read, true, true) - top + 1};
}

bool Tree::get(const Integer& cell_x, const Integer& cell_y) const {
    if (!covers(extent(), cell_x, cell_y)) {
        return false;
    }
    const Integer column = cell_x - x;
    const Integer row = cell_y - y;
    NodeId id = root;
    for (Level bit = level; bit-- > leaf_level;) {
        id = store->quarters(id)[(row.bit(bit) ? 2 : 0) + (column.bit(bit) ? 1 : 0)];
    }
    return ((store->leaf(id)[(row % leaf_side).to_int64()] >> (column % leaf_side).to_int64()) &
            1U) != 0;
}

void Tree::draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const {
    const auto scratch = std::make_shared<NodeStore>();
    if (viewport.level < leaf_level) {
        walk_bands(*this, cells_under(viewport), leaf_level, scratch, [&](const Band& band) {
            for (const PlacedSquare& square : band) {
                draw_leaf(scratch->leaf(square.id), square, viewport, pixels);
            }
        });
        return;
    }
    std::vector<NodeId> squares;
    std::vector<std::size_t> places;
    walk_bands(*this, cells_under(viewport), viewport.level, scratch, [&](const Band& band) {
        for (const PlacedSquare& square : band) {
            squares.push_back(square.id);
            places.push_back((square.row * viewport.width) + square.column);
        }
    });
    if (viewport.level <= highest_small_level) {
        const auto alive = populations_of<std::uint64_t>(*scratch, squares, viewport.level);
        for (std::size_t i = 0; i < places.size(); ++i) {
            pixels[places[i]] = pixel_shade(alive[i], viewport.level);
        }
        return;
    }
    const auto alive = populations_of<Integer>(*scratch, squares, viewport.level);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Integer shade = (((alive[i] * 255) - 1) >> (2 * std::uint64_t{viewport.level})) + 1;
        pixels[places[i]] = static_cast<std::uint8_t>(shade.to_int64());
    }
}

void Tree::paint_onto(const Patch& target) const {
    Bitmap& bitmap = *target.bitmap;
    const auto scratch = std::make_shared<NodeStore>();
    walk_bands(*this, target.extent(), tile_level, scratch, [&](const Band& band) {
        const std::int64_t top = band.front().row * word_bits;
        for (std::int64_t row = 0; row < std::min(word_bits, bitmap.height() - top); ++row) {
            for (const PlacedSquare& tile : band) {
                bitmap.row(top + row)[tile.column] |=
                    tile_row(*scratch, tile.id, row) &
                    low_bits(bitmap.width() - (tile.column * word_bits));
            }
        }
    });
}

void Tree::for_each_tile(const Rect& frame, const TileVisitor& visit) const {
    const auto scratch = std::make_shared<NodeStore>();
    walk_bands(*this, frame, tile_level, scratch, [&](const Band& band) {
        Tile tile;
        for (const PlacedSquare& square : band) {
            for (std::int64_t row = 0; row < word_bits; ++row) {
                tile[row] = tile_row(*scratch, square.id, row);
            }
            visit(square.column * word_bits, square.row * word_bits, tile);
        }
    });
}

void Tree::for_each_span(const Rect& frame, const SpanVisitor& visit) const {
    const auto scratch = std::make_shared<NodeStore>();
    std::vector<Word> words;
    walk_bands(*this, frame, tile_level, scratch, [&](const Band& band) {
        for (std::int64_t row = 0; row < word_bits; ++row) {
            for (std::size_t i = 0; i < band.size(); ++i) {
                const Word word = tile_row(*scratch, band[i].id, row);
                if (word != 0 || !words.empty()) {
                    words.push_back(word);
                }
                const std::int64_t next = band[i].column + 1;
                if (!words.empty() && (i + 1 == band.size() || band[i + 1].column != next)) {
                    visit((next - std::ssize(words)) * word_bits, (band[i].row * word_bits) + row,
                          words);
                    words.clear();
                }
            }
        }
    });
}

} // namespace vivace::detail
