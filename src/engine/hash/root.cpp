#include "engine/hash/root.hpp"

#include <algorithm>
#include <utility>

namespace vivace::detail {

/// Whether the live cells lie in the central square that is `depth` levels below the root.
bool HashRoot::is_central(const NodeStore& store, Level depth) const {
    for (std::size_t corner = 0; corner < 4 * layers.size(); ++corner) {
        const std::size_t q = corner % 4;
        NodeId id = store.quarters(layers[corner / 4])[q];
        for (Level i = 0; i < depth; ++i) {
            Quad quarters = store.quarters(id);
            id = std::exchange(quarters[3 - q], 0);
            if (!is_empty(quarters)) {
                return false;
            }
        }
    }
    return true;
}

bool HashRoot::fit(const Integer& generations, SquareHeap& heap, Allowance& allowance) {
    const auto least_level = static_cast<Level>(
        std::max<std::uint64_t>((generations - 1).bit_width() + 3, leaf_level + 3 + scale_));
    const NodeStore& store = *heap.store();
    while (true) {
        const bool pad = level < least_level || !is_central(store, 2);
        if (!pad && (level == least_level || !is_central(store, 3))) {
            return true;
        }
        if (!heap.reserve(allowance, 5 * layers.size(), 0)) {
            return false;
        }
        for (NodeId& layer : layers) {
            Quad quarters = store.quarters(layer);
            for (std::size_t q = 0; q < 4; ++q) {
                if (pad) {
                    Quad larger{};
                    larger[3 - q] = quarters[q];
                    heap.add(std::span(&larger, 1), &quarters[q], allowance);
                } else {
                    quarters[q] = store.quarters(quarters[q])[3 - q];
                }
            }
            heap.add(std::span(&quarters, 1), &layer, allowance);
        }
        level = pad ? level + 1 : level - 1;
    }
}

} // namespace vivace::detail
