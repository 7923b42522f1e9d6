#include "analysis/matching/stencil.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "pattern/tree/fold.hpp"
#include "pattern/unions.hpp"

namespace vivace::detail {
namespace {

/// One cell of a stencil, from its corner.
struct Probe {
    unsigned x = 0;
    unsigned y = 0;
    bool alive = false;
};

struct Stencil {
    Integer x;
    Integer y;
    /// Of a shape with states, which plane this is about.
    std::size_t plane = 0;
    /// The live ones first: they rule out empty space at once.
    std::vector<Probe> probes;

    std::int64_t live_count() const { return std::ranges::count(probes, true, &Probe::alive); }
};

/// Four leaves, as a word for each of their 64 rows.
using BlockRows = Tile;

/// Cuts `region` into stencils, whose probes say what `shape` has there.
void add_stencils(const Cells& shape, const Cells& region, std::size_t plane,
                  std::vector<Stencil>& stencils) {
    const Rect frame = *region.bounds();
    region.for_each_tile(frame, [&](std::int64_t left, std::int64_t top, const Tile& tile) {
        const auto alive =
            shape.share_bitmap({frame.x + left, frame.y + top, word_bits, word_bits});
        for (int quarter = 0; quarter < 4; ++quarter) {
            const int dx = quarter % 2 * leaf_side;
            const int dy = quarter / 2 * leaf_side;
            Stencil stencil{frame.x + left + dx, frame.y + top + dy, plane, {}};
            for (unsigned y = 0; y < leaf_side; ++y) {
                for (auto row = static_cast<std::uint32_t>(tile[dy + y] >> dx); row != 0;
                     row &= row - 1) {
                    const auto x = static_cast<unsigned>(std::countr_zero(row));
                    stencil.probes.push_back({x, y, alive->get(dx + x, dy + y)});
                }
            }
            std::ranges::stable_partition(stencil.probes, &Probe::alive);
            if (!stencil.probes.empty()) {
                stencils.push_back(std::move(stencil));
            }
        }
    });
}

/// The tree whose every leaf is `of_block` of the source's leaf there, and of those to its right
/// and below. An empty block must give an empty leaf.
Cells map_blocks(const Tree& source, const std::function<Leaf(const BlockRows&)>& of_block) {
    const NodeStore& store = *source.store;
    const auto target = std::make_shared<NodeStore>();
    const auto split = [&](const Quad& block, Level) {
        return split_block(block, 0, 0, [&](NodeId id) { return store.quarters(id); });
    };
    const auto of_leaves = [&](const Quad& block) {
        BlockRows rows;
        for (unsigned y = 0; y < rows.size(); ++y) {
            rows[y] = block_row(store, block, y);
        }
        return target->add(of_block(rows));
    };
    const NodeId root = source.root;
    const std::array<Quad, 4> roots{
        {{0, 0, 0, root}, {0, 0, root, 0}, {0, root, 0, 0}, {root, 0, 0, 0}}};
    const auto ids = fold_all<Quad>(roots, source.level, split, of_leaves, joined_in(*target));
    const Integer side = Integer::power_of_two(source.level);
    return Cells(Tree{target, target->add(Quad{ids[0], ids[1], ids[2], ids[3]}), source.level + 1,
                      source.x - side, source.y - side});
}

/// The shifts under which the stencil fits. One with no live probe fits all over empty space, so
/// for it these are the shifts under which it does not.
Cells slide(const Stencil& stencil, const Tree& source) {
    const bool inverted = !stencil.probes.front().alive;
    const auto test_block = [&](const BlockRows& rows) {
        Leaf places;
        for (unsigned y = 0; y < leaf_side; ++y) {
            auto fits = ~std::uint32_t{0};
            for (auto probe = stencil.probes.begin(); fits != 0 && probe != stencil.probes.end();
                 ++probe) {
                const auto seen = static_cast<std::uint32_t>(rows[y + probe->y] >> probe->x);
                fits &= probe->alive ? seen : ~seen;
            }
            places[y] = inverted ? ~fits : fits;
        }
        return places;
    };
    return map_blocks(source, test_block).translated(-stencil.x, -stencil.y);
}

/// Checks each of a few places by itself.
Cells confirmed(const Cells& places, const Cells& shape, const Cells& region, const Cells& source) {
    Cells kept;
    for (const auto& [x, y] : PatternAccess::with_cells({}, places).cells()) {
        if ((source.translated(-x, -y).cropped(region.extent()) & region) == shape) {
            kept.set(x, y, true);
        }
    }
    return kept;
}

} // namespace

Cells places_of(const Cells& shape, const Cells& region, const Cells& source) {
    std::vector<Cells> wanted(shape.planes().begin(), shape.planes().end());
    const std::span<const Cells> planes = source.planes();
    if (wanted.size() > planes.size()) {
        return {};
    }
    wanted.resize(planes.size());
    std::vector<Stencil> stencils;
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        add_stencils(wanted[plane], region, plane, stencils);
    }
    std::ranges::stable_sort(stencils, std::greater(), &Stencil::live_count);

    // A pass over this many bytes of the source takes about as long as checking one stencil once.
    constexpr std::uint64_t bytes_per_check = 4096;
    Cells places = slide(stencils[0], planes[stencils[0].plane].tree());
    for (const Stencil& stencil : std::span(stencils).subspan(1)) {
        if (places.population() <= source.bytes() / bytes_per_check) {
            return confirmed(places, shape, region, source);
        }
        const Cells others = slide(stencil, planes[stencil.plane].tree());
        places = stencil.probes.front().alive ? places & others : places - others;
    }
    return places;
}

Cells stamped(const Cells& shape, const Cells& places) {
    constexpr unsigned last = leaf_side - 1;
    const Tree tree = places.tree();
    std::vector<Cells> planes;
    for (const Cells& plane : shape.planes()) {
        std::vector<Stencil> stencils;
        if (!plane.empty()) {
            add_stencils(plane, plane, 0, stencils);
        }
        std::vector<Cells> parts;
        for (const Stencil& stencil : stencils) {
            // A cell is reached from places above and to its left, which a block does not hold;
            // so it is worked out for the cell 31 further on, and moved there afterwards.
            const auto stamp_block = [&](const BlockRows& rows) {
                Leaf cells{};
                for (const Probe& probe : stencil.probes) {
                    for (unsigned y = 0; y < leaf_side; ++y) {
                        cells[y] |= rows[y + last - probe.y] >> (last - probe.x);
                    }
                }
                return cells;
            };
            parts.push_back(
                map_blocks(tree, stamp_block).translated(stencil.x + last, stencil.y + last));
        }
        planes.push_back(union_of(std::move(parts)));
    }
    return Cells::from_planes(std::move(planes));
}

} // namespace vivace::detail
