// Python never changes a pattern, so any number of threads may use one without the GIL.
#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "core/system/memory.hpp"
#include "core/text/commas.hpp"
#include "job/options/overrides.hpp"
#include "long_call.hpp"
#include "pattern/origin.hpp"
#include "pattern/states.hpp"

namespace vivace::python {
namespace {

using detail::PatternAccess;
using Place = std::pair<Integer, Integer>;
using Setting = std::optional<std::string>;

Pattern with_cells_set(Pattern pattern, const std::vector<Place>& places, int state) {
    for (const auto& [x, y] : places) {
        pattern.set_state(x, y, state);
    }
    return pattern;
}

std::vector<Place> live_cells(Pattern pattern, std::optional<int> state) {
    if (state) {
        PatternAccess::set_cells(pattern,
                                 detail::cells_in_state(PatternAccess::cells(pattern), *state));
    }
    constexpr int bytes_per_cell = 3 * bytes_per_python_object; // A tuple and its two ints.
    const Integer count = pattern.population();
    detail::check_machine_holds("a list of " + detail::abbreviated(count) + " cells",
                                count.to_double() * bytes_per_cell, "crop the pattern first");
    std::vector<Place> places;
    for (auto& [x, y] : pattern.cells()) {
        places.emplace_back(std::move(x), std::move(y));
    }
    return places;
}

/// Each bit of the states, from the lowest, as a two-state pattern on the plane.
std::vector<Pattern> state_planes(const Pattern& pattern) {
    std::vector<Pattern> planes;
    for (const detail::Cells& plane : PatternAccess::cells(pattern).planes()) {
        PatternAccess::set_cells(planes.emplace_back(), plane);
    }
    return planes;
}

Pattern with_state_planes(Pattern pattern, const std::vector<Pattern>& planes) {
    std::vector<detail::Cells> cells(planes.size());
    std::ranges::transform(planes, cells.begin(), &PatternAccess::cells);
    return PatternAccess::with_cells(std::move(pattern),
                                     detail::Cells::from_planes(std::move(cells)));
}

/// The rectangle and the rows of a pattern that is held as a bitmap; None for a quadtree.
nb::object packed_rows(const Pattern& pattern) {
    static_assert(std::endian::native == std::endian::little, "pickles hold little-endian words");
    const detail::Cells& cells = PatternAccess::cells(pattern);
    if (cells.is_tree() || cells.empty()) {
        return nb::none();
    }
    const auto bitmap = cells.share_bitmap(cells.extent());
    return nb::make_tuple(cells.extent(),
                          nb::bytes(bitmap->words().data(), bitmap->words().size_bytes()));
}

Pattern from_packed_rows(const Rect& area, const nb::bytes& rows) {
    detail::Bitmap bitmap(area.width.to_int64(), area.height.to_int64());
    if (rows.size() != bitmap.words().size_bytes()) {
        throw Error("the pickle is damaged: its cells do not match its size");
    }
    std::memcpy(bitmap.words().data(), rows.data(), rows.size());
    return PatternAccess::with_cells({}, detail::Cells(std::move(bitmap), area.x, area.y));
}

std::optional<std::pair<std::int64_t, std::int64_t>> board_size(const Pattern& pattern) {
    if (!pattern.grid().is_board()) {
        return std::nullopt;
    }
    return std::pair(pattern.grid().width(), pattern.grid().height());
}

/// Binds a setter as a method that returns a changed copy.
template <class... Arguments, class Change>
auto changed_copy(Change change) {
    return [change](Pattern pattern, const Arguments&... arguments) {
        change(pattern, arguments...);
        return pattern;
    };
}

void bind_description(nb::class_<Pattern>& type) {
    type.def("rule", [](const Pattern& self) { return self.rule().to_string(); })
        .def("rule_definition", [](const Pattern& self) { return self.rule().definition(); })
        .def("states", &Pattern::states)
        .def("grid", [](const Pattern& self) { return self.grid().to_string(); })
        .def("size", &board_size)
        .def("generation", &Pattern::generation)
        .def("comments",
             [](const Pattern& self) {
                 nb::list lines;
                 for (const std::string& line : self.comments()) {
                     lines.append(text_of(line));
                 }
                 return lines;
             })
        .def("has_incidental_marks",
             [](const Pattern& self) {
                 const auto& origin = PatternAccess::origin(self);
                 return origin && origin->has_incidental_marks;
             })
        .def("with_incidental_marks",
             [](Pattern self) {
                 PatternAccess::origin(self) = std::make_shared<const detail::PatternOrigin>(
                     detail::PatternOrigin{.has_incidental_marks = true});
                 return self;
             })
        .def("with_generation", changed_copy<Integer>(std::mem_fn(&Pattern::set_generation)))
        .def("with_comments",
             changed_copy<std::vector<std::string>>(std::mem_fn(&Pattern::set_comments)))
        .def("with_grid", changed_copy<std::string>([](Pattern& self, const std::string& suffix) {
                 self.set_grid(Grid::parse(suffix));
             }))
        .def(
            "overridden",
            [](const Pattern& self, const Setting& rule, const Setting& edges,
               const Setting& size) {
                return detail::Overrides::with_paths(rule, edges, size).apply(self);
            },
            WithoutGil());
}

} // namespace

void bind_pattern(nb::module_& module) {
    const WithoutGil unlocked;
    nb::class_<Pattern> type(module, "Pattern");
    bind_description(type);
    // NOLINTBEGIN(modernize-use-transparent-functors): nanobind needs their types.
    type.def(nb::init<>())
        .def("population", &Pattern::population, unlocked)
        .def("bounds", &Pattern::bounds, unlocked)
        .def("digest", &Pattern::digest, unlocked)
        .def("get", &Pattern::get)
        .def("state", &Pattern::state)
        .def("state_planes", &state_planes)
        .def("with_state_planes", &with_state_planes, unlocked)
        .def("live_cells", &live_cells, unlocked)
        .def("with_cells_set", &with_cells_set, unlocked)
        .def("translated", &Pattern::translated, unlocked)
        .def("rotated", &Pattern::rotated, unlocked)
        .def("flipped_x", &Pattern::flipped_x, unlocked)
        .def("flipped_y", &Pattern::flipped_y, unlocked)
        .def("cropped", &Pattern::cropped, unlocked)
        .def("union", std::bit_or<Pattern>(), unlocked)
        .def("intersection", std::bit_and<Pattern>(), unlocked)
        .def("difference", std::minus<Pattern>(), unlocked)
        .def("symmetric_difference", std::bit_xor<Pattern>(), unlocked)
        .def("is_subset", std::less_equal<Pattern>(), unlocked)
        .def("is_disjoint", &Pattern::is_disjoint, unlocked)
        .def("tiled", &Pattern::tiled, unlocked)
        .def("canonical", &Pattern::canonical, unlocked)
        .def("equals", std::equal_to<Pattern>(), unlocked)
        // NOLINTEND(modernize-use-transparent-functors)
        .def("packed_rows", &packed_rows);
    module.def("union_of", &union_of, unlocked);
    module.def("from_packed_rows", &from_packed_rows);
    module.def("from_macrocell",
               [](const nb::bytes& text) { return parse(view_of(text), {.format = Format::mc}); });
}

} // namespace vivace::python
