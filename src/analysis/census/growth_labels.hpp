/// Catagolue's labels for what keeps a soup from settling.
///
/// Clusters of cells that are periodic on their own are ash. The others are gathered into groups,
/// with the ash that lies near them, and each group is run alone and labelled by its population:
/// `yl...` if that rises by a pattern that repeats, else `zz_...` by how fast it rises.
///
/// Each group that rises so gets `yl{p}_{q}_{sum of d}_` and the MD5 of the sum of d^2, `#` and the
/// sum of d^3. Here p is the least lag at which the rise in p generations has period p, q is the
/// least period of that rise, and d runs over the rises in q generations during p generations. p is
/// under 4,800, or 1,200 under Generations. The block-laying switch engine is
/// `yl144_1_16_afb5f3db...`, the glider-producing one `yl384_1_59_7aeb1999...`.
///
/// A soup gets at most one of `zz_REPLICATOR`, `zz_LINEAR`, `zz_EXPLOSIVE` and `zz_QUADRATIC`:
/// where the log-log slope of the population's running sum is under 1.65, 2.1, 2.9, or more. It is
/// `PATHOLOGICAL` if no group was seen to grow. Only the smallest groups are run, and for far fewer
/// than apgsearch's million generations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/objects/ash.hpp"

namespace vivace::detail {

struct Growth {
    std::vector<std::string> labels{};
    /// Only the specimens count, not their places.
    Ash ash{};
};

/// The `yl` label of a population that grows linearly, with a period below a third of its length.
std::optional<std::string> linear_label(std::span<const std::int64_t> populations);

class GrowthLabeller {
public:
    explicit GrowthLabeller(Catalogue& catalogue) : catalogue_(catalogue) {}

    /// There is at least one label.
    Growth examine(const Shape& cells);
    /// The label of a whole soup, if it explodes in its first `generations`. Such chaos has no
    /// parts worth examining.
    std::optional<std::string> explosion(const Shape& soup, std::int64_t generations) const;
    /// How many shapes it remembers.
    std::size_t size() const { return clusters_.size() + groups_.size(); }

private:
    const Specimen* periodic(const Shape& cluster);
    const Growth& examine_group(const Shape& group);

    Catalogue& catalogue_;
    std::unordered_map<Shape, const Specimen*, ShapeHash> clusters_;
    std::unordered_map<Shape, Growth, ShapeHash> groups_;
};

} // namespace vivace::detail
