/// The three ways to run a part of a stack.
#pragma once

#include <functional>
#include <optional>

#include "core/work.hpp"
#include "engine/matrix/stack_rules.hpp"

namespace vivace::detail {

/// A run stops `count` times, `every` generations apart.
struct Stops {
    Integer every;
    std::int64_t count = 1;
    /// For a trajectory, which is written at each stop. Any other result stays packed until all the
    /// boards are done, so that a cancelled call changes nothing.
    std::optional<std::ptrdiff_t> frame_stride{};
};

inline bool is_counted(const StepOptions& options) {
    return !options.populations.empty() || !options.activity.empty();
}

/// What one thread does at a time.
struct StackPart {
    const StepOptions& options;
    const Stops& stops;
    const StackRules& rules;
    /// The number of its first board.
    std::size_t first;
    Stack boards;
    Stack out;
    int threads;
    /// Those of its first board.
    RandomUpdates random;
    /// Takes the generation that the part has reached.
    Work& work;
};

/// Writes a part's result to its `out`. Empty for a trajectory.
using StoreResult = std::function<void()>;

StoreResult run_as_batch(const StackPart& part);
/// These two take one board.
StoreResult run_as_flat_board(const StackPart& part);
StoreResult run_on_engine(const StackPart& part);

} // namespace vivace::detail
