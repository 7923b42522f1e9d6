#include "job/options/overrides.hpp"

#include <array>

#include <fmt/core.h>

#include "core/failure.hpp"
#include "core/rule/tree/library.hpp"
#include "core/topology.hpp"
#include "pattern/cells.hpp"
#include "pattern/origin.hpp"

namespace vivace::detail {
namespace {

/// What to centre on `grid`: the pattern's own board if that fits, else its live cells.
Rect frame_to_centre(const Pattern& pattern, const Rect& live, const Grid& grid) {
    const Grid& old = pattern.grid();
    Rect frame = live;
    if (old.has_width() && old.width() <= grid.width()) {
        frame.x = 0;
        frame.width = old.width();
    }
    if (old.has_height() && old.height() <= grid.height()) {
        frame.y = 0;
        frame.height = old.height();
    }
    return frame;
}

void move_onto(Pattern& pattern, const Grid& grid) {
    Integer dx = 0;
    Integer dy = 0;
    if (const std::optional<Rect> live = pattern.bounds()) {
        const Rect frame = frame_to_centre(pattern, *live, grid);
        if ((grid.has_width() && frame.width > grid.width()) ||
            (grid.has_height() && frame.height > grid.height())) {
            throw Error(fmt::format("the pattern is {}x{} and does not fit the grid {}; give a "
                                    "larger size",
                                    live->width.to_string(), live->height.to_string(),
                                    grid.to_string()));
        }
        dx = grid.has_width() ? ((grid.width() - frame.width) / 2) - frame.x : 0;
        dy = grid.has_height() ? ((grid.height() - frame.height) / 2) - frame.y : 0;
    }
    Cells cells = PatternAccess::take_cells(pattern);
    if (dx != 0 || dy != 0) {
        cells = cells.translated(dx, dy);
    }
    pattern.set_grid(grid);
    PatternAccess::set_cells(pattern, std::move(cells));
}

template <class Read>
auto of_rule_option(Read read) {
    try {
        return read();
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        throw UsageError(fmt::format("the `rule` option: {}", error.what()));
    }
}

} // namespace

Overrides::Overrides(const std::optional<std::string>& rule,
                     const std::optional<std::string>& edges,
                     const std::optional<std::string>& size, const RuleOptions& rule_options) {
    if (rule) {
        const RuleAndGrid parsed =
            of_rule_option([&] { return parse_rule_and_grid(*rule, rule_options); });
        rule_ = parsed.rule;
        grid_ = parsed.grid;
        if (grid_ && (edges || size)) {
            throw UsageError(
                fmt::format("the `rule` option: its suffix sets the grid, and so does {}; keep "
                            "one of them",
                            size ? "the `size` option" : "the `edges` option"));
        }
    }
    if (edges) {
        constexpr std::array<std::string_view, 3> names{"dead", "wrap", "none"};
        const std::string_view name = names[parse_choice("the `edges` option", *edges, names)];
        if (name != "none") {
            edges_ = name == "wrap" ? Edges::wrap : Edges::dead;
        } else if (size) {
            throw UsageError(
                "the `edges` option: 'none' is the unbounded plane, which has no size; drop "
                "the `size` option, or choose dead or wrap");
        } else {
            grid_ = Grid();
        }
    }
    if (size) {
        const Size parsed = parse_size("the `size` option", *size);
        grid_ = Grid(parsed.width, parsed.height, edges_.value_or(Edges::dead));
        edges_.reset();
    }
}

Overrides Overrides::with_paths(std::optional<std::string> rule,
                                const std::optional<std::string>& edges,
                                const std::optional<std::string>& size, RuleOptions rule_options) {
    if (rule) {
        rule = of_rule_option([&] { return take_rule_path(*rule, rule_options); });
    }
    return {rule, edges, size, rule_options};
}

Grid Overrides::grid_for(const Grid& original) const {
    if (!edges_) {
        return grid_.value_or(original);
    }
    if (original.is_unbounded()) {
        throw UsageError("the `edges` option: the pattern is unbounded, so it has no edges yet; "
                         "give a width and height with the `size` option");
    }
    if (original.is_board()) {
        return {original.width(), original.height(), *edges_};
    }
    return Grid::parse(fmt::format("{}{},{}", edges_ == Edges::wrap ? 'T' : 'P', original.width(),
                                   original.height()));
}

Pattern Overrides::apply(Pattern pattern) const {
    const Rule rule = rule_for(pattern.rule());
    pattern = with_rule(std::move(pattern), rule);
    if (const Grid grid = grid_for(pattern.grid()); grid != pattern.grid()) {
        move_onto(pattern, grid);
    }
    return pattern;
}

void Overrides::apply_to(Loaded& loaded) const {
    if (const auto& drawn = loaded.drawn) {
        const Grid board(drawn->width.to_int64(), drawn->height.to_int64());
        if (grid_ ? grid_->width() == board.width() && grid_->height() == board.height()
                  : edges_ && loaded.drawn_in_full) {
            loaded.pattern = loaded.pattern.translated(-drawn->x, -drawn->y);
            loaded.pattern.set_grid(board);
        }
    }
    loaded.pattern = apply(std::move(loaded.pattern));
    for (Loaded& other : loaded.rest) {
        apply_to(other);
    }
}

LoadOptions Overrides::for_reading(LoadOptions options) const {
    options.rule = rule_;
    options.gets_new_grid = grid_.has_value();
    return options;
}

} // namespace vivace::detail
