/// What the parts of `identify` share: the pattern, its runs, and the way to describe a finding.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <vivace/identify.hpp>

#include "analysis/objects/ash.hpp"
#include "core/work.hpp"

namespace vivace::detail {

class Inquiry {
public:
    Inquiry(const Pattern& pattern, const IdentifyOptions& options);

    const Pattern& pattern() const { return pattern_; }
    Catalogue& catalogue() { return catalogue_; }
    const ShapeRule& shape_rule() const { return catalogue_.shape_rule(); }
    std::int64_t limit() const { return limit_; }
    /// Its progress is how far the main run has come.
    Work& work() { return work_; }
    /// Whether the limit is high enough for a search by leaps to pay.
    bool may_leap() const;

    // The memory that the pattern leaves is shared between the main run (and the one that leaps
    // ahead of it), one other run at a time with a few snapshots, and lists of cells.

    Universe start_main_run() const {
        return start_within(pattern_, main_memory_, options_.universe.engine);
    }
    Universe start_leaping() const {
        return start_within(pattern_, spare_memory_ / 2, Engine::hash);
    }
    Universe start(const Pattern& pattern) const;
    std::uint64_t list_memory() const { return spare_memory_ / 2; }

    void advance(Universe& universe, const Integer& generations);
    Pattern advanced(const Pattern& pattern, const Integer& generations);
    /// A generation later, if the background flashes and its own is odd.
    Pattern at_even_generation(const Pattern& pattern) {
        return advanced(pattern, pattern.generation() % shape_rule().background_period());
    }
    /// The cells, measured from the corner of the original pattern, unless they are too many.
    std::optional<Shape> shape_of(const Pattern& pattern);
    /// Whether `shape_of` has ever failed for want of memory alone.
    bool lacked_memory() const { return lacked_memory_; }

    /// The first generation, counted from the start, at which `holds(pattern, elapsed)`. It fails
    /// before `low`, holds at `high`, and holds for good once it does.
    std::int64_t first_time(std::int64_t low, std::int64_t high,
                            const std::function<bool(const Pattern&, std::int64_t)>& holds);

    /// The pattern itself comes back after `period` generations, moved by (dx, dy). `parts` are
    /// given if they are known.
    Identity periodic(const Integer& period, const Integer& dx, const Integer& dy,
                      const Ash& parts = {});
    /// It repeats from `elapsed` generations after the start.
    Identity settled(std::int64_t elapsed, const Integer& period, const Ash& ash);

private:
    Universe start_within(const Pattern& pattern, std::uint64_t memory, Engine engine) const;
    void measure_period(Identity& identity);
    bool runs_alike_on_plane(const Identity& identity, const Shape& shape) const;
    Integer find_mod(const Pattern& even, const Shape& shape, const Integer& period,
                     std::span<const Isometry> turns);
    Ash parts_of(const Shape& shape, const Orbit& orbit);
    std::vector<ObjectCount> count_objects(const Ash& ash);

    const Pattern& pattern_;
    const IdentifyOptions& options_;
    Catalogue catalogue_;
    Origin origin_;
    std::int64_t limit_;
    std::uint64_t main_memory_ = 0;
    std::uint64_t spare_memory_ = 0;
    bool lacked_memory_ = false;
    Work work_;
};

/// Looks at each generation of the main run, and gives a verdict once it is sure.
class Examiner {
public:
    Examiner() = default;
    Examiner(const Examiner&) = delete;
    Examiner& operator=(const Examiner&) = delete;
    virtual ~Examiner() = default;

    virtual std::optional<Identity> examine(const Universe& universe, const Integer& population,
                                            std::int64_t elapsed) = 0;
};

/// For a grid with edges, where only an exact cycle counts.
std::unique_ptr<Examiner> make_board_examiner(Inquiry& inquiry);
/// For the unbounded plane, where ships escape and patterns can grow for ever.
std::unique_ptr<Examiner> make_plane_examiner(Inquiry& inquiry);
/// For a period too long to step through.
std::unique_ptr<Examiner> make_leap_examiner(Inquiry& inquiry);

/// The least period of all the parts together.
Integer common_period(const Ash& ash);
/// Sets the period, the displacement and, if it moves, the speed.
void set_motion(Identity& identity, const Integer& period, const Integer& dx, const Integer& dy);

} // namespace vivace::detail
