#include "analysis/objects/listing.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/objects/names.hpp"
#include "analysis/objects/survey.hpp"
#include "core/system/limits.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "engine/reporter.hpp"

namespace vivace {
namespace detail {
namespace {

constexpr std::string_view listing_objects = "listing the objects";

/// The cells that show in `window`, were a torus rolled out over the plane.
Cells rolled_out(const Pattern& pattern, const Rect& window) {
    const Grid& grid = pattern.grid();
    const auto copies = [](const Integer& start, const Integer& length, std::int64_t side) {
        std::vector<Integer> offsets = {side == 0 ? 0 : start / side * side};
        while (side != 0 && offsets.back() + side < start + length) {
            offsets.push_back(offsets.back() + side);
        }
        return offsets;
    };
    Cells row;
    for (const Integer& dx : copies(window.x, window.width, grid.width())) {
        const Rect strip{window.x, grid.has_height() ? 0 : window.y, window.width,
                         grid.has_height() ? grid.height() : window.height};
        row = row | PatternAccess::cells(pattern).translated(dx, 0).cropped(strip);
    }
    Cells all;
    for (const Integer& dy : copies(window.y, window.height, grid.height())) {
        all = all | row.translated(0, dy).cropped(window);
    }
    return all;
}

bool is_plain_torus(const Grid& grid) {
    return grid.topology() == Grid::Topology::torus && grid.shift_x() == 0 && grid.shift_y() == 0;
}

/// The objects of a pattern, or of a part of it.
class Listing {
public:
    Listing(const Pattern& pattern, const ObjectsOptions& options)
        : options_(options), pattern_(pattern), catalogue_(pattern.rule()),
          memory_(resolve_memory(options.memory)), reporter_(options.progress, 0) {
        if (options.limit < 1) {
            throw Error(fmt::format("the limit is {}, but must be at least 1", options.limit));
        }
        catalogue_.shape_rule().set_poll([this] {
            if (!reporter_.report(0)) {
                throw Cancelled("the search for objects was cancelled");
            }
        });
        catalogue_.shape_rule().set_memory(memory_);
    }

    void find_all() {
        // Wider than nearly any object, so that those on the edge are seen whole.
        constexpr std::int64_t margin = 64;

        const std::optional<Rect> bounds = pattern_.bounds();
        if (!bounds) {
            return;
        }
        check_size(PatternAccess::cells(pattern_));
        move_to_even_generation();
        const Grid& grid = pattern_.grid();
        origin_ = {grid.has_width() ? 0 : bounds->x, grid.has_height() ? 0 : bounds->y};
        if (!is_plain_torus(grid)) {
            find_in(PatternAccess::cells(pattern_));
            return;
        }
        const std::int64_t across = std::min(margin, grid.width());
        const std::int64_t down = std::min(margin, grid.height());
        const Rect window{origin_.x - across - 1, origin_.y - down - 1,
                          (grid.has_width() ? grid.width() : bounds->width) + (2 * (across + 1)),
                          (grid.has_height() ? grid.height() : bounds->height) + (2 * (down + 1))};
        find_in(rolled_out(pattern_, window));
        keep_one_copy();
    }

    void find_around(const Integer& x, const Integer& y) {
        constexpr std::int64_t radius = 256;

        move_to_even_generation();
        origin_ = {x, y};
        const Rect window{x - radius, y - radius, (2 * radius) + 1, (2 * radius) + 1};
        find_in(is_plain_torus(pattern_.grid()) && pattern_.bounds()
                    ? rolled_out(pattern_, window)
                    : PatternAccess::cells(pattern_).cropped(window));
        const auto rank = [](const Found& found) {
            const Box box = box_of(found.cells);
            return std::tuple(!box.contains(Point{}),
                              !std::ranges::binary_search(found.cells, Point{}, ReadingOrder()),
                              box.width() * box.height());
        };
        const auto best = std::ranges::min_element(found_, {}, rank);
        found_ = best != found_.end() && box_of(best->cells).contains(Point{})
                     ? std::vector{*best}
                     : std::vector<Found>();
    }

    void for_each(const std::function<void(Object)>& visit) {
        std::uint64_t steps = 0;
        std::ranges::sort(found_, [&](const Found& a, const Found& b) {
            check_limits_at(++steps);
            return ReadingOrder()(a.cells.front(), b.cells.front());
        });
        for (const Found& found : found_) {
            catalogue_.shape_rule().poll();
            const Integer x = origin_.x + found.cells.front().x;
            const Integer y = origin_.y + found.cells.front().y;
            Object object = found.part != nullptr ? described(found) : describe(found);
            object.bounds.x += x;
            object.bounds.y += y;
            object.pattern = object.pattern.translated(x, y);
            visit(std::move(object));
        }
    }

private:
    struct Found {
        Shape cells;
        /// Null for what does not come back.
        const Specimen::Part* part = nullptr;
        std::size_t apgcode = 0;
    };

    void check_size(const Cells& cells) const {
        const Integer size = cells.population();
        if (size > most_listed_cells) {
            throw Error(fmt::format("objects are listed for up to {} live cells, but there are {}; "
                                    "crop the pattern",
                                    with_commas(most_listed_cells), abbreviated(size)));
        }
        check_memory(listing_objects,
                     static_cast<double>(PatternAccess::cells(pattern_).bytes()) +
                         (size.to_double() * bytes_per_analysed_cell),
                     memory_, "crop the pattern");
    }

    void move_to_even_generation() {
        if (pattern_.generation() % catalogue_.shape_rule().background_period() != 0) {
            Universe universe(std::move(pattern_), {.threads = 1, .memory = memory_});
            universe.advance();
            pattern_ = universe.snapshot();
        }
    }

    void find_in(const Cells& cells) {
        check_size(cells);
        const std::optional<Shape> shape = list_cells(cells, origin_);
        if (!shape) {
            throw Error("objects are listed only where they lie within 2^40 cells of each other; "
                        "crop the pattern");
        }
        Findings findings = survey(catalogue_, *shape, options_.limit);
        for (const auto& [specimen, place] : findings.periodic) {
            for (std::size_t i = 0; i < specimen->parts.size(); ++i) {
                const Specimen::Part& part = specimen->parts[i];
                found_.push_back({shifted(part.cells, place), &part, specimen->objects[i]});
            }
        }
        for (Shape& piece : findings.unknown) {
            found_.push_back({std::move(piece)});
        }
    }

    /// Of a torus that was rolled out, keeps the objects that start on it and fit it.
    void keep_one_copy() {
        const Grid& grid = pattern_.grid();
        const auto wrapped = [&](Point cell) {
            const auto wrap = [](std::int64_t place, std::int64_t side) {
                return side == 0 ? place : ((place % side) + side) % side;
            };
            return Point{wrap(cell.x, grid.width()), wrap(cell.y, grid.height())};
        };
        const std::int64_t reach = catalogue_.shape_rule().reach();
        std::erase_if(found_, [&](const Found& found) {
            const Box box = box_of(found.cells);
            return found.part == nullptr || wrapped(found.cells.front()) != found.cells.front() ||
                   (grid.has_width() && box.width() + reach > grid.width()) ||
                   (grid.has_height() && box.height() + reach > grid.height());
        });
        // Two copies of one cell can seem to be parts of different objects, where the rolled-out
        // part ends. The first of them counts.
        const Shape all = list_cells(PatternAccess::cells(pattern_), origin_).value();
        std::vector<bool> is_taken(all.size());
        const auto index_of = [&](Point cell) {
            return std::ranges::lower_bound(all, wrapped(cell), ReadingOrder()) - all.begin();
        };
        std::erase_if(found_, [&](const Found& found) {
            catalogue_.shape_rule().poll();
            if (std::ranges::any_of(found.cells,
                                    [&](Point cell) { return is_taken[index_of(cell)]; })) {
                return true;
            }
            for (const Point cell : found.cells) {
                is_taken[index_of(cell)] = true;
            }
            return false;
        });
        Shape rest;
        std::ranges::copy_if(all, std::back_inserter(rest),
                             [&](Point cell) { return !is_taken[index_of(cell)]; });
        for (Shape& piece : clusters(rest, reach)) {
            found_.push_back({std::move(piece)});
        }
    }

    /// With its first cell at (0, 0).
    Object describe(const Found& found) const {
        using enum Identity::Kind;

        Object object{
            .pattern = to_pattern(anchored(found.cells), pattern_.rule(), pattern_.generation())};
        object.bounds = object.pattern.bounds().value();
        if (found.part != nullptr) {
            const Orbit& orbit = found.part->orbit;
            object.kind = orbit.moves() ? spaceship : orbit.period == 1 ? still_life : oscillator;
            object.apgcode = catalogue_.apgcodes()[found.apgcode];
            object.name = common_name(catalogue_.shape_rule(), object.apgcode);
            object.period = orbit.period;
            object.dx = orbit.shift.x;
            object.dy = orbit.shift.y;
        }
        return object;
    }

    const Object& described(const Found& found) {
        const auto [entry, is_new] = descriptions_.try_emplace(anchored(found.cells));
        if (is_new) {
            entry->second = describe(found);
        }
        return entry->second;
    }

    const ObjectsOptions& options_;
    Pattern pattern_;
    Catalogue catalogue_;
    std::uint64_t memory_;
    Reporter reporter_;
    StopHook hook_{[this] { catalogue_.shape_rule().poll(); }};
    Origin origin_;
    std::vector<Found> found_;
    std::unordered_map<Shape, Object, ShapeHash> descriptions_;
};

/// `southeast`, or `(1,-2)` for a course between the points of the compass.
std::string heading_of(std::int64_t dx, std::int64_t dy) {
    if (dx != 0 && dy != 0 && std::abs(dx) != std::abs(dy)) {
        return fmt::format("({},{})", dx, dy);
    }
    return std::string(dy == 0  ? ""
                       : dy < 0 ? "north"
                                : "south") +
           (dx == 0  ? ""
            : dx < 0 ? "west"
                     : "east");
}

} // namespace

void for_each_object(const Pattern& pattern, const ObjectsOptions& options,
                     const std::function<void(Object)>& visit) {
    Listing listing(pattern, options);
    listing.find_all();
    listing.for_each(visit);
}

} // namespace detail

std::string to_string(const Object& object) {
    using detail::with_commas;

    const auto& [x, y, width, height] = object.bounds;
    std::string text =
        fmt::format("{} x {} at ({}, {}): {}", width.to_string(), height.to_string(), x.to_string(),
                    y.to_string(), object.name.empty() ? to_string(object.kind) : object.name);
    if (object.kind == Identity::Kind::unknown) {
        return text + ", population " + with_commas(object.pattern.population());
    }
    if (object.kind != Identity::Kind::still_life) {
        text += ", period " + with_commas(object.period.value_or(0));
    }
    if (object.kind == Identity::Kind::spaceship) {
        text += ", heading " + detail::heading_of(object.dx.value_or(0), object.dy.value_or(0));
    }
    return text + ", " + object.apgcode;
}

std::vector<Object> objects(const Pattern& pattern, const ObjectsOptions& options) {
    // The list doubles as it grows, and each pattern has a record of its own.
    constexpr double bytes_per_object = (3 * sizeof(Object)) + 256;

    const std::uint64_t memory = detail::resolve_memory(options.memory);
    const double for_analysis = pattern.population().to_double() * detail::bytes_per_analysed_cell;
    std::vector<Object> all;
    detail::for_each_object(pattern, options, [&](Object object) {
        if (for_analysis + (static_cast<double>(all.size()) * bytes_per_object) >
            static_cast<double>(memory)) {
            detail::refuse_over_limit(detail::listing_objects, std::nullopt, memory,
                                      "crop the pattern");
        }
        all.push_back(std::move(object));
    });
    return all;
}

std::optional<Object> object_at(const Pattern& pattern, const Integer& x, const Integer& y,
                                const ObjectsOptions& options) {
    detail::Listing listing(pattern, options);
    listing.find_around(x, y);
    std::optional<Object> result;
    listing.for_each([&](Object object) { result = std::move(object); });
    return result;
}

} // namespace vivace
