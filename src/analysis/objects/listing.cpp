#include "analysis/objects/listing.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "analysis/objects/names.hpp"
#include "analysis/objects/survey.hpp"
#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "core/work.hpp"
#include "pattern/origin.hpp"

namespace vivace {
namespace detail {
namespace {

constexpr std::string_view listing_objects = "listing the objects";

bool has_joined_edges(const Grid& grid) {
    return grid.topology() != Grid::Topology::plane;
}

/// With the copies of its cells that lie near the grid, were that rolled out over the plane.
Shape rolled_out(const Grid& grid, const Shape& shape) {
    // Wider than nearly any object, so that those on the edge are seen whole.
    constexpr std::int64_t widest_margin = 64;

    const std::int64_t width = grid.width();
    const std::int64_t height = grid.height();
    const Point margin{std::min(widest_margin, width) + 1, std::min(widest_margin, height) + 1};
    const Box window = box_of(grid).grown(margin.x, margin.y);
    const Box far_from_edges = box_of(grid).grown(-margin.x, -margin.y);
    const auto laps = [](std::int64_t reach, std::int64_t side) {
        return side == 0 ? 0 : (reach + side - 1) / side;
    };
    const Point most{laps(margin.x, width), laps(margin.y, height)};
    Shape copies;
    for (std::int64_t down = -most.y; down <= most.y; ++down) {
        for (std::int64_t across = -most.x; across <= most.x; ++across) {
            const Point corner{across * width, down * height};
            // What crossing these edges does to a cell is undone by crossing those.
            const Point back =
                grid.topology() == Grid::Topology::sphere ? Point{corner.y, corner.x} : corner;
            check_limits();
            for (const ShapeCell& cell : shape) {
                if (corner != Point{} && !far_from_edges.contains(cell)) {
                    const Point copy = *resolve(grid, Point(cell) - back) + corner;
                    if (window.contains(copy)) {
                        copies.emplace_back(copy.x, copy.y, cell.state);
                    }
                }
            }
        }
    }
    put_in_order(copies);
    return united(shape, copies);
}

/// The objects of a pattern, or of a part of it.
class Listing {
public:
    Listing(const Pattern& pattern, const ObjectsOptions& options)
        : limit_(options.limit), pattern_(subject_of(pattern)),
          catalogue_(pattern_.rule(), pattern_.generation().bit(0)),
          work_(options.progress, {.memory = resolve_memory(options.memory)}) {
        if (options.limit < 1) {
            throw Error(fmt::format("the limit is {}, but must be at least 1", options.limit));
        }
        work_.report(0);
    }

    void find_all() {
        const std::optional<Rect> bounds = pattern_.bounds();
        if (!bounds) {
            return;
        }
        const Grid& grid = pattern_.grid();
        origin_ = {grid.has_width() ? 0 : bounds->x, grid.has_height() ? 0 : bounds->y};
        const Shape all = list(PatternAccess::cells(pattern_));
        if (has_joined_edges(grid)) {
            find_in(rolled_out(grid, all));
            keep_one_copy(all);
        } else {
            find_in(all);
        }
    }

    void find_around(const Integer& x, const Integer& y) {
        constexpr std::int64_t radius = 256;

        origin_ = {x, y};
        const Box window = Box::square({}, 1).grown(radius);
        const Shape near = list(PatternAccess::cells(pattern_).cropped(
            {x - radius, y - radius, window.width(), window.height()}));
        find_in(united(near, seen_across_edges(window)));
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
            check_limits();
            const Integer x = origin_.x + found.cells.front().x;
            const Integer y = origin_.y + found.cells.front().y;
            Object object = found.part != nullptr ? described(found) : describe(found);
            object.bounds.x += x;
            object.bounds.y += y;
            object.pattern = object.pattern.translated(x, y);
            visit(std::move(object));
        }
    }

    std::vector<Object> in_one_list() {
        Charge charge; // Copies of an object share their cells, but not the place of those.
        charge.cover(found_.size() * (sizeof(Object) + sizeof(Cells)), listing_objects,
                     "crop the pattern");
        std::vector<Object> all;
        all.reserve(found_.size());
        for_each([&](Object object) { all.push_back(std::move(object)); });
        return all;
    }

private:
    struct Found {
        Shape cells;
        /// Null for what does not come back.
        const Specimen::Part* part = nullptr;
    };

    void make_room(const Integer& size) {
        if (size > most_listed_cells) {
            throw Error(fmt::format("objects are listed for up to {} live cells, but there are {}; "
                                    "crop the pattern",
                                    with_commas(most_listed_cells), abbreviated(size)));
        }
        const std::uint64_t bytes =
            PatternAccess::cells(pattern_).bytes() + (size.to_int64() * bytes_per_analysed_cell);
        // This is known in advance, so a refusal can say how much it needs.
        check_memory(listing_objects, static_cast<double>(bytes), work_.memory(),
                     "crop the pattern");
        charge_.cover(bytes, listing_objects, "crop the pattern");
    }

    Shape list(const Cells& cells) {
        make_room(cells.population());
        std::optional<Shape> shape = list_cells(cells, origin_);
        if (!shape) {
            throw Error("objects are listed only where they lie within 2^40 cells of each other; "
                        "crop the pattern");
        }
        return std::move(*shape);
    }

    /// What `window`, around the origin, shows beyond the grid's edges.
    Shape seen_across_edges(const Box& window) const {
        constexpr std::uint64_t farthest_bits = 32;

        const Grid& grid = pattern_.grid();
        // Along a side without end, places are counted from the origin.
        const Origin base{grid.has_width() ? 0 : origin_.x, grid.has_height() ? 0 : origin_.y};
        const Origin centre{origin_.x - base.x, origin_.y - base.y};
        Shape seen;
        if (!has_joined_edges(grid) ||
            std::max(centre.x.bit_width(), centre.y.bit_width()) > farthest_bits) {
            return seen;
        }
        const Point offset{centre.x.to_int64(), centre.y.to_int64()};
        const Box inside = box_of(grid);
        for (std::int64_t y = window.top; y < window.bottom; ++y) {
            for (std::int64_t x = window.left; x < window.right; ++x) {
                const Point place = Point{x, y} + offset;
                const auto cell = inside.contains(place) ? std::nullopt : resolve(grid, place);
                if (const int state =
                        cell ? pattern_.state(base.x + cell->x, base.y + cell->y) : 0) {
                    seen.emplace_back(x, y, state);
                }
            }
        }
        return seen;
    }

    void find_in(const Shape& shape) {
        make_room(shape.size());
        Findings findings = survey(catalogue_, shape, limit_);
        for (const auto& [specimen, place] : findings.periodic) {
            for (const Specimen::Part& part : specimen->parts) {
                found_.push_back({shifted(part.cells, place), &part});
            }
        }
        for (Shape& piece : findings.unknown) {
            found_.push_back({std::move(piece)});
        }
    }

    /// Of a grid that was rolled out, keeps one copy of each object that fits it.
    void keep_one_copy(const Shape& all) {
        const Grid& grid = pattern_.grid();
        const Box inside = box_of(grid);
        const std::int64_t reach = catalogue_.shape_rule().reach();
        std::erase_if(found_, [&](const Found& found) {
            const Box box = box_of(found.cells);
            return !inside.meets(box) || box.width() + reach > inside.width() ||
                   box.height() + reach > inside.height();
        });
        // Two copies of one cell can seem to be parts of different objects, where the rolled-out
        // part ends. What comes back counts first, and then what starts on the grid.
        std::ranges::stable_sort(found_, {}, [&](const Found& found) {
            return std::pair(found.part == nullptr, !inside.contains(found.cells.front()));
        });
        std::vector<bool> is_taken(all.size());
        const auto taken = [&](Point cell) {
            return is_taken[std::ranges::lower_bound(all, *resolve(grid, cell), ReadingOrder()) -
                            all.begin()];
        };
        std::erase_if(found_, [&](const Found& found) {
            check_limits();
            // Around the corner of a sphere, an object may even have two copies of one cell.
            auto cell = found.cells.begin();
            for (; cell != found.cells.end() && !taken(*cell); ++cell) {
                taken(*cell) = true;
            }
            if (cell == found.cells.end()) {
                return false;
            }
            std::for_each(found.cells.begin(), cell, [&](Point own) { taken(own) = false; });
            return true;
        });
        Shape rest;
        std::ranges::copy_if(all, std::back_inserter(rest),
                             [&](Point cell) { return !taken(cell); });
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
            object.apgcode = catalogue_.apgcodes()[found.part->apgcode];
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

    std::int64_t limit_;
    Pattern pattern_;
    Catalogue catalogue_;
    Work work_;
    Charge charge_;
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
    detail::Listing listing(pattern, options);
    listing.find_all();
    return listing.in_one_list();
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
