#include <algorithm>

#include "analysis/identify/inquiry.hpp"
#include "engine/recurrence/cycle_finder.hpp"

namespace vivace::detail {
namespace {

class BoardExaminer final : public Examiner {
public:
    explicit BoardExaminer(Inquiry& inquiry) : inquiry_(inquiry) {}

    std::optional<Identity> examine(const Universe& universe, const Integer& /*population*/,
                                    std::int64_t elapsed) override {
        const std::int64_t stride = inquiry_.shape_rule().background_period();
        if (elapsed % stride != 0) {
            return std::nullopt;
        }
        const Pattern now = universe.snapshot();
        const std::optional<std::uint64_t> strides = finder_.observe(now.digest());
        if (!strides) {
            return std::nullopt;
        }
        const std::int64_t period = static_cast<std::int64_t>(*strides) * stride;
        const auto recurs = [&](const Pattern& pattern, std::int64_t /*elapsed*/) {
            return inquiry_.advanced(pattern, period) == pattern;
        };
        if (!recurs(now, elapsed)) {
            return std::nullopt;
        }
        return inquiry_.settled(inquiry_.first_time(0, elapsed, recurs), period,
                                objects_of(now, period));
    }

private:
    /// None unless they would do the same on the plane, since the edges change what objects are.
    Ash objects_of(const Pattern& pattern, std::int64_t period) {
        constexpr std::int64_t most_work = 1 << 26;
        const Grid& grid = pattern.grid();
        if (!grid.is_board() || pattern.population() * period > most_work) {
            return {};
        }
        const std::optional<Shape> shape = inquiry_.shape_of(inquiry_.at_even_generation(pattern));
        const std::optional<Ash> ash =
            shape ? find_ash(inquiry_.catalogue(), *shape, {period, period}) : std::nullopt;
        const Box inside = box_of(grid).grown(grid.topology() == Grid::Topology::plane ? 0 : -1);
        const auto stays_inside = [&](const Sighting& part) {
            return !part.specimen->orbit.moves() && inside.contains(part.track().swept(0, 0));
        };
        return ash && std::ranges::all_of(*ash, stays_inside) ? *ash : Ash();
    }

    Inquiry& inquiry_;
    CycleFinder finder_;
};

} // namespace

std::unique_ptr<Examiner> make_board_examiner(Inquiry& inquiry) {
    return std::make_unique<BoardExaminer>(inquiry);
}

} // namespace vivace::detail
