/// Shares one run among several engines (engine_pool.hpp), by turns (schedule.hpp). The run fails
/// only when every engine that can take the cells has run out of memory at the same generation.
#pragma once

#include <vector>

#include "engine/auto/schedule.hpp"
#include "engine/stepper.hpp"

namespace vivace::detail {

struct Candidate {
    Engine engine;
    StepperFactory make;
    /// Any two candidates' shares leave room for the cells that pass between them.
    double memory_share;
    EngineTraits traits{};
    /// Whether it is worth trying on the cells of another; always, if null.
    std::function<bool(Stepper&)> suits{};
};

/// A rough price for moving these cells into tiles or a bitmap, without expanding them to find out.
double guess_handover_seconds(const Integer& population, const std::optional<Rect>& bounds);

/// The first candidate starts.
std::unique_ptr<Stepper> make_chooser(Cells cells, const Setup& setup,
                                      std::vector<Candidate> candidates, Clock clock);

} // namespace vivace::detail
