/// The one table of engines: their names, what each can run, and how it is made.
#pragma once

#include <array>
#include <string>

#include "engine/stepper.hpp"

namespace vivace::detail {

inline constexpr std::array all_engines{Engine::automatic, Engine::reference, Engine::dense,
                                        Engine::sparse,    Engine::hash,      Engine::gpu,
                                        Engine::blocks};

/// The rest of a sentence that starts "the ... engine", or empty if it can run such a job.
std::string why_not(Engine engine, const Rule& rule, const Grid& grid);
bool can_hold(Engine engine, const std::optional<Rect>& bounds);
/// Whether it works on every cell of a board, in the memory of the bitmap that it is given.
bool holds_whole_board(Engine engine);

Setup setup_for(const Pattern& pattern, const UniverseOptions& options);

/// Throws `Error` with `why_not` and the engines that can, or `MemoryError`.
std::unique_ptr<Stepper> make_stepper(Engine engine, Cells cells, const Setup& setup);
inline StepperFactory factory_of(Engine engine) {
    return std::bind_front(make_stepper, engine);
}

} // namespace vivace::detail
