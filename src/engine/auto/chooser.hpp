/// Shares one run among several engines, by turns (schedule.hpp).
///
/// Whichever engine is furthest on answers the queries. One other may wait where its last turn left
/// it, keeping what it has learnt, and both then hold only a share of the memory. Once the leader
/// finds its share too small, the engines live one at a time, each with all of it. The run fails
/// only when every engine has failed at the same generation.
#pragma once

#include <memory>
#include <vector>

#include "engine/auto/clock.hpp"
#include "engine/auto/factory.hpp"
#include "engine/auto/schedule.hpp"

namespace vivace::detail {

struct Candidate {
    Engine engine;
    StepperFactory make;
    /// Any two candidates' shares leave room for the cells that pass between them.
    double memory_share;
    Temperament temperament{};
};

/// A rough price for moving these cells into tiles or a bitmap, without expanding them to find out.
double guess_handover_seconds(const Integer& population, const std::optional<Rect>& bounds);

/// The first candidate starts.
std::unique_ptr<Stepper> make_chooser(Cells cells, const Setup& setup,
                                      std::vector<Candidate> candidates, Clock clock);

} // namespace vivace::detail
