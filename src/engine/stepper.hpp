/// The one interface behind which every engine sits. It knows no files and no pictures.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <vivace/universe.hpp>

#include "core/work.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Everything about a run but its cells.
struct Setup {
    Rule rule{};
    Grid grid{};
    /// The generation of the cells handed over. Its parity matters to B0 rules.
    Integer generation{};
    /// At least 1.
    int threads = 1;
    /// The bytes that the engine may hold, its cells included.
    std::uint64_t memory = 0;
    std::optional<int> device{};
    /// With its seed.
    RandomUpdates random{};
};

inline void check_generations(const Integer& generations) {
    if (generations < 0) {
        throw Error("cannot advance by " + generations.to_string() +
                    " generations: Life does not run backwards, so give 0 or more");
    }
}

class Stepper {
public:
    Stepper() = default;
    Stepper(const Stepper&) = delete;
    Stepper(Stepper&&) = delete;
    Stepper& operator=(const Stepper&) = delete;
    Stepper& operator=(Stepper&&) = delete;
    virtual ~Stepper() = default;

    virtual Engine engine() const = 0;
    virtual Integer generation() const = 0;

    /// Advances to generation `target`, and reports the generation to `work`, which is the current
    /// one: about every millisecond where it can, and at least every 100. Whatever it throws, the
    /// engine is whole at `generation()`, and can be asked again.
    virtual void advance_to(const Integer& target, Work& work) = 0;

    /// The queries are not const because an engine may rearrange its memory to answer them.
    virtual Cells cells() = 0;
    virtual Integer population() { return cells().population(); }
    virtual std::optional<Rect> bounds() { return cells().bounds(); }
    /// For the cycle finder: the same when the same cells come round again, as a rule.
    virtual std::uint64_t fingerprint() { return cells().digest(); }
    /// As `Cells::draw`.
    virtual void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) {
        cells().draw(viewport, pixels);
    }
};

using StepperFactory = std::function<std::unique_ptr<Stepper>(Cells, const Setup&)>;

} // namespace vivace::detail
