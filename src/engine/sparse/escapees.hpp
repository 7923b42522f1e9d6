/// Gliders that have left the pattern behind, and are kept off the tiles.
///
/// In a long run on the plane, most waking tiles would hold nothing but a glider. So now and then a
/// *review* sorts the cells into gliders in free flight and the *core*: everything else, and any
/// gliders whose tracks meet. Whatever the core does spreads by at most a cell a generation. A
/// glider that lies far beyond an octagon around the core is therefore safe for a known time, and
/// is taken off the tiles. The next review comes before that time is up, and puts it back if the
/// core has come close.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include <vivace/geometry.hpp>

#include "engine/sparse/glider.hpp"
#include "engine/sparse/pieces.hpp"
#include "engine/sparse/tile_map.hpp"

namespace vivace::detail::sparse {

class Escapees {
public:
    explicit Escapees(TwoStateRule rule) : rule_(std::move(rule)) {}

    bool review_is_due() const { return time_ >= next_review_; }
    /// After a `MemoryError` every glider is either here or on the tiles, and a review is still
    /// due.
    void review(TileMap& map, Phase phase);

    /// Follows a pass of the tiles, which cost so many tiles' work.
    void advance(int generations, std::size_t work) {
        time_ += generations;
        work_ += work;
    }
    /// Follows any time during which every tile sleeps. The core has then settled for good.
    void skip(const Integer& generations);

    std::size_t size() const { return gliders_.size(); }
    std::uint64_t population() { return totals().population; }
    /// Whether they have flown too far for 64-bit coordinates.
    bool are_far() const { return size() != 0 && far_laps_ != 0; }
    /// The gliders, unless they `are_far`.
    Box near_bounds();
    Piece piece(std::size_t index) const;
    /// The gliders, if they are.
    std::optional<Rect> far_bounds();
    Cells far_cells() const;

private:
    class Core;
    /// Of one generation of the first lap.
    struct Totals {
        std::uint64_t population = 0;
        /// By heading.
        std::array<Box, headings.size()> bounds{no_bounds, no_bounds, no_bounds, no_bounds};
    };

    static constexpr std::int64_t shortest_interval = 64;

    std::vector<Glider> find_free_gliders(const TileMap& map, Phase phase, Core& core);
    bool find_gliders_in(const TileMap& map, Phase phase, TileIndex tile,
                         std::vector<Glider>& found) const;
    void drop_those_that_may_meet(std::vector<Glider>& found, Core& core);
    void flip(const Glider& glider, TileMap& map, Phase phase) const;
    void count_in(const Glider& glider);
    const Totals& totals();

    TwoStateRule rule_;
    /// Found at the first review, which a short run never reaches.
    std::optional<GliderForms> forms_;
    std::vector<Glider> gliders_;
    std::array<Totals, lap_length> totals_;
    bool totals_are_stale_ = false;

    std::int64_t time_ = 0;
    /// The laps that `time_` leaves out.
    Integer far_laps_;
    std::int64_t last_review_ = 0;
    std::int64_t next_review_ = 4 * shortest_interval;
    /// The cost of the passes since the last review, and of the review in hand, in tiles computed.
    std::uint64_t work_ = 0;
    double review_cost_ = 0;
};

} // namespace vivace::detail::sparse
