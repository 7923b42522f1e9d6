#include <vivace/universe.hpp>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/work.hpp"
#include "engine/engines.hpp"

namespace vivace {
namespace {

std::vector<std::uint8_t> blank_view(const Viewport& viewport) {
    constexpr std::int64_t most_pixels = std::int64_t{1} << 30;
    constexpr std::uint32_t highest_level = 1U << 20U;
    const std::int64_t count = std::int64_t{viewport.width} * viewport.height;
    if (viewport.width < 0 || viewport.height < 0 || count > most_pixels ||
        viewport.level > highest_level) {
        throw Error(fmt::format("cannot view {}x{} pixels at level {}; the limits are 2^30 pixels "
                                "and level 2^20",
                                viewport.width, viewport.height, viewport.level));
    }
    return std::vector<std::uint8_t>(count);
}

} // namespace

struct Universe::State {
    Pattern description; // All but the cells and the generation.
    std::unique_ptr<detail::Stepper> stepper;
    RandomUpdates random;
};

Universe::Universe(Pattern pattern, const UniverseOptions& options)
    : state_(std::make_unique<State>()) {
    const detail::Setup setup = detail::setup_for(pattern, options);
    state_->stepper =
        make_stepper(options.engine, detail::PatternAccess::take_cells(pattern), setup);
    state_->description = std::move(pattern);
    state_->random = setup.random;
}

Universe::Universe(Universe&& other) noexcept = default;
Universe& Universe::operator=(Universe&& other) noexcept = default;
Universe::~Universe() = default;

bool Universe::advance(const Integer& generations, const ProgressCallback& progress) {
    detail::check_generations(generations);
    const Integer start = generation();
    const Integer target = start + generations;
    detail::Work work(progress,
                      {.first = start, .total = generations, .asking = detail::Asking::patiently});
    work.attempt([&] { state_->stepper->advance_to(target, work); });
    return generation() == target;
}

Integer Universe::generation() const {
    return state_->stepper->generation();
}

Integer Universe::population() const {
    return state_->stepper->population();
}

std::optional<Rect> Universe::bounds() const {
    return state_->stepper->bounds();
}

const Rule& Universe::rule() const {
    return state_->description.rule();
}

const Grid& Universe::grid() const {
    return state_->description.grid();
}

Engine Universe::engine() const {
    return state_->stepper->engine();
}

const RandomUpdates& Universe::random() const {
    return state_->random;
}

std::vector<std::uint8_t> Universe::view(const Viewport& viewport) const {
    std::vector<std::uint8_t> pixels = blank_view(viewport);
    if (!pixels.empty()) {
        state_->stepper->draw(viewport, pixels);
    }
    return pixels;
}

std::vector<std::uint8_t> Universe::view_states(const Viewport& viewport) const {
    std::vector<std::uint8_t> pixels = blank_view(viewport);
    if (!pixels.empty()) {
        state_->stepper->cells().draw_states(viewport, pixels);
    }
    return pixels;
}

Pattern Universe::snapshot() const {
    Pattern pattern = state_->description;
    pattern.set_generation(generation());
    detail::PatternAccess::set_cells(pattern, state_->stepper->cells());
    return pattern;
}

Pattern Pattern::advanced(const Integer& generations) const {
    Universe universe(*this);
    universe.advance(generations);
    return universe.snapshot();
}

} // namespace vivace
