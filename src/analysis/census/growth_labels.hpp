/// Catagolue's labels for what keeps a soup from settling.
///
/// Clusters of cells that are periodic on their own are ash. The others are gathered into groups,
/// with the ash that lies near them, and each group is run alone and labelled by its population:
/// `yl...` if that rises by a pattern that repeats, else `zz_...` by how fast it rises.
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
    std::vector<const Specimen*> ash{};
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
