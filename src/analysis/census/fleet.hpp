/// Spaceships that have left the arena's care, and fly on by arithmetic.
///
/// An escaping glider would keep tiles awake for ever. So a tile that activity has newly reached is
/// searched once for a lone spaceship, which is then erased and remembered as a track. Nothing is
/// assumed about its future: each ship is cleared to fly only for as long as no live cell could
/// reach it at the speed of light, and is put back as soon as one might.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/objects/ash.hpp"
#include "engine/arena/arena.hpp"

namespace vivace::detail {

class Fleet {
public:
    Fleet(Arena& arena, Catalogue& catalogue) : arena_(arena), catalogue_(catalogue) {}

    /// As they lie at `generation`.
    void add_ships(std::int64_t generation, Ash& ash) const;
    void clear();

    /// Searches the tiles that activity has reached since the last call.
    void recruit(std::int64_t generation);
    /// Renews the clearances that end at `generation`, or puts the ships back. Returns when the
    /// next one ends, `latest` at most; or nothing if the arena has no room for a ship.
    std::optional<std::int64_t> renew(std::int64_t generation, std::int64_t latest);
    /// Whether all ships are beyond the arena's cells for good, if those never spread.
    bool has_left(std::int64_t generation) const;

private:
    struct Ship {
        const Specimen* specimen;
        /// Where its first cell was, and when.
        Point place;
        std::int64_t launched;
        Track track;
        std::int64_t cleared_until;
    };

    Shape cells_of(const Ship& ship, std::int64_t generation) const;
    bool is_little_awake(Point tile) const;
    const Specimen* lone_ship_at(Point tile);
    void launch(const Specimen& specimen, std::int64_t generation);
    std::int64_t lead_of(const Ship& ship, const Box& path) const;
    std::int64_t clearance_for(const Ship& ship, std::int64_t generation) const;

    Arena& arena_;
    Catalogue& catalogue_;
    std::vector<Ship> ships_;
    TileSet known_;
    Shape found_;
    Shape scratch_;
};

} // namespace vivace::detail
