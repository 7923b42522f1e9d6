#include "engine/auto/auto.hpp"

#include <algorithm>

#include "core/rule/two_state.hpp"
#include "engine/auto/chooser.hpp"
#include "engine/auto/cycle_skipper.hpp"
#include "engine/auto/leaper.hpp"
#include "engine/auto/margin_board.hpp"
#include "engine/dense/dense.hpp"
#include "engine/engines.hpp"
#include "engine/hash/hash.hpp"
#include "engine/hash/motion.hpp"

namespace vivace::detail {
namespace {

/// A whole generation of such a board costs about as much as a few tiles.
constexpr double small_board_area = 256 * 256;
/// On a shorter side, leaps are too short to pay.
constexpr std::int64_t shortest_side_to_leap = 8192;
constexpr EngineTraits learner{.learns = true};

using Candidates = std::vector<Candidate>;

double board_area(const Grid& grid) {
    return static_cast<double>(grid.width()) * static_cast<double>(grid.height());
}

/// Whether most tiles of the board would be awake.
bool is_busy(const Cells& cells, const Grid& grid) {
    constexpr double most_area_per_cell = 500;
    return board_area(grid) <= cells.population().to_double() * most_area_per_cell;
}

double top_dense_rate(const Setup& setup) {
    constexpr double more_cells_per_second_than_any_core = 5e11;
    return more_cells_per_second_than_any_core * setup.threads / board_area(setup.grid);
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

/// Many cells under a table mostly are one, unless they are as crowded as a soup.
bool looks_like_machine(const Cells& cells, const Rule& rule) {
    if (traits_of(rule).higher_states != HigherStates::anything) {
        return false;
    }
    const Integer population = cells.population();
    const Rect box = cells.bounds().value_or(Rect{});
    return population > 10'000 && population * 4 < box.width * box.height;
}

/// Whether cells on the plane make a sizeable board, which has at most `area_per_cell` for each.
bool fills_board(const Integer& population, const std::optional<Rect>& bounds, double area_per_cell,
                 std::uint64_t memory) {
    const double area = bounds ? margin_board_area(*bounds) : 0;
    return area > small_board_area && area <= population.to_double() * area_per_cell &&
           area / 4 <= static_cast<double>(memory);
}

/// Moves the first that is such an engine, if any is, to the front.
Candidates led_by(Engine engine, Candidates candidates) {
    if (const auto found = std::ranges::find(candidates, engine, &Candidate::engine);
        found != candidates.end()) {
        std::rotate(candidates.begin(), found, found + 1);
    }
    return candidates;
}

Candidates plane_candidates(const Cells& cells, const Setup& setup) {
    const auto suits_board = [memory = setup.memory](auto& holder) {
        constexpr double area_per_cell_when_full = 40;
        return fills_board(holder.population(), holder.bounds(), area_per_cell_when_full, memory);
    };
    const auto suits_streams = [rule = setup.rule](Stepper& holder) {
        return holder.engine() == Engine::hash && traits_of(rule).is_timeless() &&
               has_opposed_streams(holder.cells(), rule);
    };
    Engine first = starts_on_hash(cells) ? Engine::hash : Engine::sparse;
    if (first == Engine::sparse && suits_board(cells)) {
        first = Engine::dense;
    }
    EngineTraits hash = learner;
    // No machine is as crowded as a soup. That has little to teach until it settles, and by then
    // tiles are far quicker than they were, so the finish is nearer than it seems.
    constexpr double area_per_cell_of_soup = 12;
    if (first == Engine::dense &&
        fills_board(cells.population(), cells.bounds(), area_per_cell_of_soup, setup.memory)) {
        hash.head_start = 0.25;
    }
    // Looking for streams takes a pass over the quadtree, which a very short run would feel.
    constexpr EngineTraits streams{.learns = true, .first_trial = 0.03};
    return led_by(first, {{Engine::sparse, factory_of(Engine::sparse), 0.25},
                          {Engine::hash, factory_of(Engine::hash), 0.7, hash},
                          {Engine::dense, make_margin_board, 0.25, {}, suits_board},
                          {Engine::hash, make_stream_stepper, 0.25, streams, suits_streams}});
}

Candidates grid_candidates(const Cells& cells, const Setup& setup) {
    const Grid& grid = setup.grid;
    Candidates candidates = {{Engine::sparse, skipping_cycles(factory_of(Engine::sparse)), 0.25}};
    if (grid.topology() == Grid::Topology::torus && !grid.is_board()) {
        candidates.push_back({Engine::hash, make_leaper, 0.7, learner});
    } else if (shortest_side(grid) >= shortest_side_to_leap) {
        // Whatever travels round a board comes back after some multiple of its side.
        candidates.push_back(
            {Engine::hash, skipping_cycles(make_leaper, shortest_side(grid)), 0.4, learner});
    }
    if (grid.is_board() && board_share(setup) <= 1) {
        candidates.push_back({Engine::dense,
                              make_dense_skipping_cycles,
                              0.5,
                              {.implies_chaos = true, .top_rate = top_dense_rate(setup)}});
        // Tiles take five times the memory of a bitmap, and could only have a share.
        const bool tiles_fit = 20 * board_share(setup) <= 1;
        if (board_area(grid) <= small_board_area || (!tiles_fit && is_busy(cells, grid))) {
            return {candidates.back()};
        }
        if (is_busy(cells, grid)) {
            return led_by(Engine::dense, std::move(candidates));
        }
    }
    return led_by(starts_on_hash(cells) ? Engine::hash : Engine::sparse, std::move(candidates));
}

Candidates candidates_for_more_states(const Cells& cells, const Setup& setup) {
    const Grid& grid = setup.grid;
    // Triangles that come back displaced by an odd number of cells are upside down.
    const bool skips = !grid.is_unbounded() && traits_of(setup.rule).space_period == 1;
    const StepperFactory make_blocks = factory_of(Engine::blocks);
    const Candidate blocks{Engine::blocks, skips ? skipping_cycles(make_blocks) : make_blocks,
                           0.25};
    if (why_not(Engine::hash, setup.rule, grid).empty()) {
        const bool is_regular = starts_on_hash(cells) || looks_like_machine(cells, setup.rule);
        return led_by(is_regular ? Engine::hash : Engine::blocks,
                      {blocks, {Engine::hash, factory_of(Engine::hash), 0.7, learner}});
    }
    if (!why_not(Engine::dense, setup.rule, grid).empty() ||
        2 * dense_bytes(grid, setup.rule.states()) > static_cast<double>(setup.memory)) {
        return {blocks};
    }
    const Candidate dense{Engine::dense,
                          skipping_cycles(factory_of(Engine::dense)),
                          0.5,
                          {.top_rate = top_dense_rate(setup)}};
    if (board_area(grid) <= small_board_area) {
        return {dense};
    }
    return led_by(is_busy(cells, grid) ? Engine::dense : Engine::blocks, {dense, blocks});
}

} // namespace

std::unique_ptr<Stepper> make_auto_stepper(Cells cells, const Setup& setup, Clock clock) {
    const auto for_two_states = setup.grid.is_unbounded() ? plane_candidates : grid_candidates;
    Candidates candidates = TwoStateRule::takes(setup.rule)
                                ? for_two_states(cells, setup)
                                : candidates_for_more_states(cells, setup);
    if (candidates.size() == 1) {
        return candidates[0].make(std::move(cells), setup);
    }
    return make_chooser(std::move(cells), setup, std::move(candidates), std::move(clock));
}

} // namespace vivace::detail
