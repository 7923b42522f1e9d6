/// Runs one soup after another to its end.
///
/// Nearly all end with the arena asleep and the fleet gone. Those with longer periods, such as a
/// pulsar's, are noticed by the cycle finder and proved by `find_ash`. The very few that outgrow
/// the arena go on in a `Universe`.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/census/fleet.hpp"
#include "analysis/soup/soup_source.hpp"
#include "engine/cycle_finder.hpp"

namespace vivace::detail {

class SoupRunner {
public:
    /// A soup is given up after this many generations, or with this many tiles awake, or, beyond
    /// the arena, with this many cells.
    static constexpr std::int64_t most_generations = 1 << 16;
    static constexpr int most_tiles = 512;
    static constexpr std::int64_t most_cells = 10'000;

    explicit SoupRunner(const Rule& rule) : catalogue_(rule), arena_(TwoStateRule(rule)) {}

    const Catalogue& catalogue() const { return catalogue_; }

    /// Whether the soup settles.
    bool run(const SoupRows& soup);
    /// What it settled into.
    const std::vector<const Specimen*>& ash() const { return ash_; }

private:
    Shape all_cells() const;
    bool collect_sleeping();
    bool collect(const Shape& cells, std::int64_t longest_period);
    bool shows_cycle();
    bool finish_outside();

    Catalogue catalogue_;
    Arena arena_;
    Fleet fleet_{arena_, catalogue_};
    CycleFinder finder_;
    std::int64_t generation_ = 0;
    std::vector<const Specimen*> ash_;
};

} // namespace vivace::detail
