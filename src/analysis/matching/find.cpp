// Lists the forms in which a pattern can occur, and slides each over the source: see stencil.hpp.
#include <vivace/find.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include <vivace/error.hpp>
#include <vivace/universe.hpp>

#include "analysis/matching/stencil.hpp"
#include "core/rule/symmetries.hpp"
#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "core/work.hpp"
#include "engine/auto/torus.hpp"
#include "engine/recurrence/milestone.hpp"
#include "pattern/origin.hpp"
#include "pattern/shape.hpp"
#include "pattern/turning.hpp"
#include "pattern/unions.hpp"

namespace vivace {
namespace {

using detail::Cells;
using detail::PatternAccess;

constexpr std::int64_t longest_period = 1000;
constexpr std::int64_t most_cells_sought = 1'000'000;
constexpr std::uint64_t most_bits_in_a_side = 60;

struct Turn {
    std::string_view name;
    detail::Isometry isometry;
};

/// In the order of `Match::Orientation`.
constexpr auto turns = std::to_array<Turn>({{"identity", {}},
                                            {"rotate_90", {{0, 1}, {-1, 0}}},
                                            {"rotate_180", {{-1, 0}, {0, -1}}},
                                            {"rotate_270", {{0, -1}, {1, 0}}},
                                            {"flip_x", {{-1, 0}, {0, 1}}},
                                            {"flip_y", {{1, 0}, {0, -1}}},
                                            {"transpose", {{0, 1}, {1, 0}}},
                                            {"antitranspose", {{0, -1}, {-1, 0}}},
                                            {"rotate_60", {{1, 1}, {-1, 0}}},
                                            {"rotate_120", {{0, 1}, {-1, -1}}},
                                            {"rotate_240", {{-1, -1}, {1, 0}}},
                                            {"rotate_300", {{0, -1}, {1, 1}}},
                                            {"transpose_60", {{-1, 0}, {1, 1}}},
                                            {"transpose_120", {{-1, -1}, {0, 1}}},
                                            {"transpose_240", {{1, 0}, {-1, -1}}},
                                            {"transpose_300", {{1, 1}, {0, -1}}}});

Cells oriented_as(const Cells& cells, Match::Orientation orientation) {
    return turned(cells, turns.at(static_cast<std::size_t>(orientation)).isometry);
}

/// In any other orientation, the same cells are another object.
std::vector<Match::Orientation> orientations_under(const Rule& rule) {
    const std::vector<detail::Isometry> symmetries = detail::symmetries_of(rule);
    std::vector<Match::Orientation> allowed;
    for (std::size_t i = 0; i < turns.size(); ++i) {
        if (std::ranges::count(symmetries, turns[i].isometry) != 0) {
            allowed.push_back(static_cast<Match::Orientation>(i));
        }
    }
    return allowed;
}

/// The live cells and their neighbours.
Cells with_neighbours(const Cells& cells, bool of_hexagons) {
    const int side = of_hexagons ? 2 : 3;
    const Cells squares = repeated(repeated(cells.occupied(), side, 1, 0), side, 0, 1);
    return repeated(squares, of_hexagons ? 2 : 1, 1, 1).translated(-1, -1);
}

/// The shifts that leave each triangle the same way up.
Cells even_among(const Cells& shifts) {
    const Rect box = shifts.bounds().value_or(Rect{});
    const Cells row = repeated(detail::to_cells({{0, 0}, {1, 1}}), (box.width >> 1) + 2, 2, 0);
    return shifts & repeated(row, (box.height >> 1) + 2, 0, 2)
                        .translated(2 * (box.x >> 1), 2 * (box.y >> 1));
}

void check_size(const Pattern& pattern, std::string_view role) {
    const Rect box = pattern.bounds().value_or(Rect{});
    if (pattern.population() > most_cells_sought ||
        std::max(box.width, box.height).bit_width() > most_bits_in_a_side) {
        throw Error(std::string(role) + " is too large: it may have 1,000,000 cells, within 2^60");
    }
}

/// One orientation of one phase of the pattern sought, and where that occurs.
struct Form {
    Cells cells;
    Match::Orientation orientation;
    std::int64_t phase;
    Cells places;
};

class Finder {
public:
    Finder(const Pattern& source, const FindOptions& options)
        : source_(detail::subject_of(source)), progress_(options.progress),
          work_(progress_, {.total = 1, .memory = options.memory}) {
        const Grid& grid = source.grid();
        detail::require(source_.rule(), detail::golly_rules, "matching");
        if (grid.topology() != Grid::Topology::plane &&
            (grid.topology() != Grid::Topology::torus || grid.shift_x() != 0 ||
             grid.shift_y() != 0)) {
            throw Error("cannot match across the twisted or shifted edges of " + grid.to_string() +
                        "; call `set_grid({})`, to look inside them");
        }
    }

    std::uint64_t memory() const { return work_.memory(); }

    /// Only the forms that occur.
    std::vector<Form> find(const Pattern& what) const {
        if (what.population() == 0) {
            throw Error("the pattern to find has no live cells; give one that has");
        }
        check_size(what, "the pattern to find");
        const std::vector<Cells> phases = cycle_of(what);
        Integer reach = 0;
        for (const Cells& phase : phases) {
            const Rect box = *phase.bounds();
            reach = std::max(reach, box.width + box.height); // However it is turned.
        }
        const Cells searched = as_trees(wrapped(PatternAccess::cells(source_), 1, reach + 1));

        const std::vector<Match::Orientation> allowed = orientations_under(source_.rule());
        const bool has_hexagons = detail::is_hexagonal(source_.rule());
        const bool has_triangles = detail::traits_of(source_.rule()).space_period == 2;
        detail::Work sliding(progress_, {.total = phases.size() * allowed.size()});
        std::vector<Form> forms;
        std::set<std::pair<std::uint64_t, bool>> seen;
        for (std::int64_t phase = 0, tried = 0; phase < std::ssize(phases); ++phase) {
            for (const Match::Orientation orientation : allowed) {
                sliding.report(tried++);
                const Cells cells = oriented_as(phases[phase], orientation);
                const auto [shape, corner] = detail::AnchoredCells(cells, Grid());
                const bool is_inverted = has_triangles && (corner.x + corner.y).bit(0);
                if (!is_in_step(what, phase) || !seen.emplace(shape.digest(), is_inverted).second) {
                    continue;
                }
                const Cells fits = places_of(cells, with_neighbours(cells, has_hexagons), searched);
                const Cells places =
                    on_grid(has_triangles ? even_among(fits) : fits, *cells.bounds());
                if (!places.empty()) {
                    forms.push_back({cells, orientation, phase, places});
                }
            }
        }
        return forms;
    }

    /// Under the source's rule.
    Pattern on_plane(Pattern pattern) const {
        pattern.set_grid({});
        pattern.set_rule(source_.rule());
        return pattern;
    }
    Universe run(const Pattern& pattern) const {
        return Universe(on_plane(pattern), {.threads = 1, .memory = memory()});
    }

    /// The cells, and their copies across each wrapped edge, that lie on the grid or within
    /// `before` of its start or `after` of its end.
    Cells wrapped(Cells cells, const Integer& before = 0, const Integer& after = 0) const {
        const Grid& grid = source_.grid();
        for (const auto [dx, dy] :
             {detail::Point{grid.width(), 0}, detail::Point{0, grid.height()}}) {
            const std::int64_t side = dx + dy;
            std::optional<Rect> area = is_torus() && side > 0 ? cells.bounds() : std::nullopt;
            if (!area) {
                continue;
            }
            Integer& start = dx != 0 ? area->x : area->y;
            Integer& length = dx != 0 ? area->width : area->height;
            const Integer first_lap = -((start + length - 1 + before) / side);
            const Integer last_lap = (side + after - 1 - start) / side;
            start = -before;
            length = before + side + after;
            cells = detail::repeated(cells.translated(first_lap * dx, first_lap * dy),
                                     last_lap - first_lap + 1, dx, dy)
                        .cropped(*area);
        }
        return cells;
    }

private:
    bool is_torus() const { return source_.grid().topology() == Grid::Topology::torus; }

    /// Where the background flashes, the same cells mean another thing a generation later.
    bool is_in_step(const Pattern& what, std::int64_t phase) const {
        return !detail::alternates(source_.rule()) ||
               (what.generation() + phase).bit(0) == source_.generation().bit(0);
    }

    /// Its phases if it repeats, in place or shifted; else itself alone.
    std::vector<Cells> cycle_of(const Pattern& what) const {
        std::vector<Cells> phases = {PatternAccess::cells(what)};
        const detail::Milestone start(on_plane(what));
        Universe universe = run(what);
        for (std::int64_t period = 1; period <= longest_period; ++period) {
            detail::check_limits();
            universe.advance();
            const Integer now = universe.population();
            if (start.shift_in(universe, now)) {
                for (universe = run(what); std::ssize(phases) < period;) {
                    detail::check_limits();
                    universe.advance();
                    phases.push_back(PatternAccess::cells(universe.snapshot()));
                }
                break;
            }
            if (now == 0 || now > most_cells_sought) {
                break;
            }
        }
        return phases;
    }

    static Cells as_trees(const Cells& cells) {
        std::vector<Cells> planes;
        for (const Cells& plane : cells.planes()) {
            planes.emplace_back(plane.tree());
        }
        return Cells::from_planes(std::move(planes));
    }

    /// Of the copies of a match on an unrolled torus, keeps the one whose corner is on the grid.
    Cells on_grid(const Cells& places, const Rect& box) const {
        return is_torus() ? detail::cropped_to_grid(places.translated(box.x, box.y), source_.grid())
                                .translated(-box.x, -box.y)
                          : places;
    }

    Pattern source_;
    const ProgressCallback& progress_;
    detail::Work work_;
};

Integer count_of(const std::vector<Form>& forms) {
    Integer count = 0;
    for (const Form& form : forms) {
        count += form.places.population();
    }
    return count;
}

} // namespace

std::string_view to_string(Match::Orientation orientation) {
    return turns.at(static_cast<std::size_t>(orientation)).name;
}

Integer count_matches(const Pattern& pattern, const Pattern& what, const FindOptions& options) {
    return count_of(Finder(pattern, options).find(detail::subject_of(what)));
}

std::vector<Match> find_matches(const Pattern& pattern, const Pattern& what,
                                const FindOptions& options) {
    const Finder finder(pattern, options);
    const std::vector<Form> forms = finder.find(detail::subject_of(what));
    const Integer count = count_of(forms);
    detail::check_memory("a list of " + detail::abbreviated(count) + " matches",
                         count.to_double() * (sizeof(Match) + sizeof(Pattern::Cell)),
                         finder.memory(), "only count them");
    std::vector<Match> matches;
    matches.reserve(static_cast<std::size_t>(count.to_int64()));
    for (const Form& form : forms) {
        const Rect box = *form.cells.bounds();
        for (const auto& [x, y] : PatternAccess::with_cells({}, form.places).cells()) {
            detail::check_limits_at(matches.size() + 1);
            matches.push_back(
                {{box.x + x, box.y + y, box.width, box.height}, form.orientation, form.phase});
        }
    }
    std::uint64_t comparisons = 0;
    std::ranges::sort(matches, {}, [&](const Match& match) {
        detail::check_limits_at(++comparisons);
        return std::tie(match.bounds.y, match.bounds.x, match.phase, match.orientation);
    });
    return matches;
}

Pattern replace_matches(const Pattern& pattern, const Pattern& what, const Pattern& with,
                        const FindOptions& options) {
    const Pattern source = detail::subject_of(pattern);
    const Pattern guest = detail::subject_of(with);
    detail::check_rules_agree(source.rule(), guest.rule());
    check_size(guest, "the replacement");
    const Finder finder(source, options);
    const std::vector<Form> forms = finder.find(detail::subject_of(what));
    Universe replacement = finder.run(guest);
    std::vector<Cells> removed;
    std::vector<Cells> added;
    for (const Form& form : forms) {
        detail::check_limits();
        replacement.advance(guest.generation() + form.phase - replacement.generation());
        const Cells turned =
            oriented_as(PatternAccess::cells(replacement.snapshot()), form.orientation);
        removed.push_back(detail::stamped(form.cells.occupied(), form.places));
        added.push_back(detail::stamped(turned, form.places));
    }
    const Cells rest = PatternAccess::cells(source) - finder.wrapped(union_of(std::move(removed)));
    return PatternAccess::with_cells(source, finder.wrapped(union_of(std::move(added))) | rest);
}

} // namespace vivace
