#include "engine/auto/auto.hpp"

#include <algorithm>

#include "core/rule/two_state.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/auto/cycle_skipper.hpp"
#include "engine/auto/leaper.hpp"
#include "engine/auto/margin_board.hpp"
#include "engine/dense/dense.hpp"
#include "engine/dense/generations.hpp"
#include "engine/engines.hpp"
#include "engine/hash/hash.hpp"
#include "engine/hash/motion.hpp"

namespace vivace::detail {
namespace {

/// A whole generation of such a board costs about as much as a few tiles.
constexpr double small_board_area = 256 * 256;
/// On a shorter side, leaps are too short to pay.
constexpr std::int64_t shortest_side_to_leap = 8192;
/// With fewer cells of board than this to each live cell, most tiles would be awake.
constexpr double busy_area_per_cell = 500;
/// More than any core does.
constexpr double dense_cells_per_second = 5e11;

double board_area(const Grid& grid) {
    return static_cast<double>(grid.width()) * static_cast<double>(grid.height());
}

/// What the board takes, as a share of the memory.
double board_share(const Setup& setup) {
    return dense_bytes(setup.grid) / static_cast<double>(setup.memory);
}

std::unique_ptr<Stepper> make_dense_skipping_cycles(Cells cells, const Setup& setup) {
    if (2.25 * board_share(setup) > 1) {
        return make_stepper(Engine::dense, std::move(cells), setup);
    }
    Setup beside_a_copy = setup;
    beside_a_copy.memory -= static_cast<std::uint64_t>(dense_bytes(setup.grid));
    return skipping_cycles(factory_of(Engine::dense))(std::move(cells), beside_a_copy);
}

/// Whether the cells are so many times larger than their quadtree that tiles are a poor first bet.
bool is_highly_regular(const Cells& cells) {
    constexpr double negligible_seconds = 0.002;
    constexpr double seconds_per_byte_of_tree = 20e-9;
    return cells.is_tree() &&
           guess_handover_seconds(cells.population(), cells.extent()) >
               negligible_seconds + (seconds_per_byte_of_tree * static_cast<double>(cells.bytes()));
}

bool starts_on_hash(const Cells& cells) {
    return is_highly_regular(cells) ||
           (cells.is_tree() && !can_hold(Engine::sparse, cells.bounds()));
}

/// Whether cells on the plane fill so much of their bounds that a board might beat tiles.
bool fills_board(const Integer& population, const std::optional<Rect>& bounds,
                 std::uint64_t memory) {
    constexpr double area_per_cell_when_full = 40;
    const double area = bounds ? margin_board_area(*bounds) : 0;
    return area > small_board_area && area <= population.to_double() * area_per_cell_when_full &&
           area / 4 <= static_cast<double>(memory);
}

std::vector<Candidate> plane_candidates(const Setup& setup) {
    const auto suits_board = [memory = setup.memory](Stepper& holder) {
        return fills_board(holder.population(), holder.bounds(), memory);
    };
    const auto suits_streams = [rule = setup.rule](Stepper& holder) {
        return holder.engine() == Engine::hash && traits_of(rule).is_timeless() &&
               has_opposed_streams(holder.cells(), rule);
    };
    return {{Engine::sparse, factory_of(Engine::sparse), 0.25},
            {Engine::hash, factory_of(Engine::hash), 0.7, {.learns = true}},
            {Engine::dense, make_margin_board, 0.25, {}, suits_board},
            {Engine::hash,
             make_stream_stepper,
             0.25,
             {.learns = true, .first_trial = 0.25},
             suits_streams}};
}

std::vector<Candidate> grid_candidates(const Setup& setup) {
    std::vector<Candidate> candidates = {
        {Engine::sparse, skipping_cycles(factory_of(Engine::sparse)), 0.25}};
    if (setup.grid.topology() == Grid::Topology::torus && !setup.grid.is_board()) {
        candidates.push_back({Engine::hash, make_leaper, 0.7, {.learns = true}});
    } else if (shortest_side(setup.grid) >= shortest_side_to_leap) {
        // Whatever travels round a board comes back after some multiple of its side.
        candidates.push_back({Engine::hash,
                              skipping_cycles(make_leaper, shortest_side(setup.grid)),
                              0.4,
                              {.learns = true}});
    }
    if (setup.grid.is_board() && board_share(setup) <= 1) {
        const double top_rate = dense_cells_per_second * setup.threads / board_area(setup.grid);
        candidates.push_back({Engine::dense,
                              make_dense_skipping_cycles,
                              0.5,
                              {.implies_chaos = true, .top_rate = top_rate}});
    }
    return candidates;
}

std::unique_ptr<Stepper> make_auto_for_more_states(Cells cells, const Setup& setup, Clock clock) {
    if (why_not(Engine::hash, setup.rule, setup.grid).empty()) {
        std::vector<Candidate> candidates = {
            {Engine::blocks, factory_of(Engine::blocks), 0.25},
            {Engine::hash, factory_of(Engine::hash), 0.7, {.learns = true}}};
        if (starts_on_hash(cells)) {
            std::swap(candidates[0], candidates[1]);
        }
        return make_chooser(std::move(cells), setup, std::move(candidates), std::move(clock));
    }
    // Triangles that come back displaced by an odd number of cells are upside down.
    if (setup.grid.is_unbounded() || traits_of(setup.rule).space_period != 1) {
        return make_stepper(Engine::blocks, std::move(cells), setup);
    }
    return skipping_cycles(factory_of(Engine::blocks))(std::move(cells), setup);
}

/// The dense engine gets half of the memory.
bool suits_dense_generations(const Setup& setup) {
    return !TwoStateRule::takes(setup.rule) &&
           why_not(Engine::dense, setup.rule, setup.grid).empty() &&
           2 * generations_bytes(setup.rule, setup.grid) <= static_cast<double>(setup.memory);
}

std::unique_ptr<Stepper> make_auto_for_generations(Cells cells, const Setup& setup, Clock clock) {
    const StepperFactory dense = skipping_cycles(factory_of(Engine::dense));
    const double area = board_area(setup.grid);
    if (area <= small_board_area) {
        return dense(std::move(cells), setup);
    }
    std::vector<Candidate> candidates = {
        {Engine::dense, dense, 0.5, {.top_rate = dense_cells_per_second * setup.threads / area}},
        {Engine::blocks, skipping_cycles(factory_of(Engine::blocks)), 0.25}};
    if (area > cells.population().to_double() * busy_area_per_cell) {
        std::swap(candidates[0], candidates[1]);
    }
    return make_chooser(std::move(cells), setup, std::move(candidates), std::move(clock));
}

} // namespace

std::unique_ptr<Stepper> make_auto_stepper(Cells cells, const Setup& setup, Clock clock) {
    if (suits_dense_generations(setup)) {
        return make_auto_for_generations(std::move(cells), setup, std::move(clock));
    }
    if (!TwoStateRule::takes(setup.rule)) {
        return make_auto_for_more_states(std::move(cells), setup, std::move(clock));
    }
    const Grid& grid = setup.grid;
    Engine first = starts_on_hash(cells) ? Engine::hash : Engine::sparse;
    if (grid.is_unbounded() && first == Engine::sparse &&
        fills_board(cells.population(), cells.bounds(), setup.memory)) {
        first = Engine::dense;
    }
    if (grid.is_board() && board_share(setup) <= 1) {
        const double area = board_area(grid);
        if (area <= small_board_area ||
            area <= cells.population().to_double() * busy_area_per_cell) {
            // Tiles take five times the memory of a bitmap, and could only have a share.
            if (area <= small_board_area || 20 * board_share(setup) > 1) {
                return make_dense_skipping_cycles(std::move(cells), setup);
            }
            first = Engine::dense;
        }
    }
    std::vector<Candidate> candidates =
        grid.is_unbounded() ? plane_candidates(setup) : grid_candidates(setup);
    if (const auto found = std::ranges::find(candidates, first, &Candidate::engine);
        found != candidates.end()) {
        std::rotate(candidates.begin(), found, found + 1);
    }
    return make_chooser(std::move(cells), setup, std::move(candidates), std::move(clock));
}

} // namespace vivace::detail
