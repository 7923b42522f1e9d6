/// Runs one soup after another to its end.
///
/// Nearly all end with the arena asleep and the fleet gone. Those with longer periods, such as a
/// pulsar's, are noticed by the cycle finder and proved by `find_ash`. The very few that outgrow
/// the arena go on in a `Universe`, where soups of Generations rules run from the start.
///
/// A soup is given up beyond its limits: of generations, of tiles awake, or of live cells. The
/// last holds once it has outgrown the arena, lone spaceships aside, and so always under
/// Generations.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "analysis/census/fleet.hpp"
#include "analysis/objects/ash.hpp"
#include "engine/recurrence/cycle_finder.hpp"

namespace vivace::detail {

/// The catalogue's specimens for parts of up to 8 x 8 cells, found by their masks.
class SmallAsh {
public:
    explicit SmallAsh(Catalogue& catalogue) : catalogue_(catalogue) {}

    Sighting find(const Arena::SmallPart& part);

private:
    struct Entry {
        std::uint64_t mask = 0;
        const Specimen* specimen = nullptr;
    };

    Catalogue& catalogue_;
    std::array<Entry, 4096> entries_{};
};

class SoupRun {
public:
    enum class State : std::uint8_t { running, settled, unsettled };

    /// `area` is that of the soups.
    SoupRun(Catalogue& catalogue, SmallAsh& small_ash, std::int64_t area);

    void start(const Shape& soup);
    /// At most `Arena::most_together`, all of one rule.
    static void advance_until_one_ends(std::span<SoupRun* const> runs);
    /// Starts `soup`, and gives its cells at `generation`, a multiple of `Arena::longest_run`.
    Shape replay(const Shape& soup, std::int64_t generation);

    const ShapeRule& shape_rule() const { return catalogue_.shape_rule(); }
    State state() const { return state_; }
    std::int64_t generation() const { return generation_; }
    /// Of a settled soup: its parts, as they lie at `generation()`.
    const Ash& ash() const { return ash_; }
    /// Of an unsettled soup: its cells, and whether so many were active that it may be exploding.
    Shape cells() const;
    bool is_busy() const { return is_busy_; }

private:
    static void advance_to_next_look(std::span<SoupRun* const> runs);
    void look();
    void collect_sleeping();
    bool collect(const Shape& cells, std::int64_t longest_period);
    bool shows_cycle();
    void leave_arena();
    void finish_outside();

    Catalogue& catalogue_;
    SmallAsh& small_ash_;
    std::int64_t most_tiles_ = 0;
    std::int64_t most_cells_ = 0;
    Arena arena_;
    Fleet fleet_{arena_, catalogue_};
    CycleFinder finder_;
    State state_ = State::running;
    std::int64_t generation_ = 0;
    /// The cells, once they are no longer in the arena.
    std::optional<Shape> outside_;
    bool is_busy_ = false;
    Ash ash_;
};

} // namespace vivace::detail
