/// Routes that change cells. Those that take a rectangle reply with the `area` that it becomes.

#include <array>
#include <sstream>

#include <fmt/core.h>

#include <vivace/soup.hpp>

#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "job/options/overrides.hpp"
#include "pattern/origin.hpp"
#include "pattern/states.hpp"
#include "render/picture.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

/// The session is locked meanwhile, and without threads nothing could cancel it.
constexpr std::chrono::milliseconds longest_partial_step{900};

/// The cells of `x y` pairs, but for those outside the grid.
Pattern read_stroke(const Session& session, Request& request) {
    const auto within = [](const Integer& place, bool is_bounded, std::int64_t size) {
        return !is_bounded || (place >= 0 && place < size);
    };
    detail::check_memory("this stroke", 2 * static_cast<double>(request.bytes_left()),
                         session.spare_memory());
    const Grid& grid = session.last_edit().grid();
    const auto state = static_cast<int>(detail::parse_whole(
        "state", request.optional("state").value_or("1"), 1, session.last_edit().states() - 1));
    Pattern stroke;
    stroke.set_rule(session.last_edit().rule());
    std::istringstream pairs(request.take_text());
    for (std::string x_text, y_text; pairs >> x_text >> y_text;) {
        detail::check_limits();
        const Integer x = Integer::parse(x_text);
        const Integer y = Integer::parse(y_text);
        if (within(x, grid.has_width(), grid.width()) &&
            within(y, grid.has_height(), grid.height())) {
            stroke.set_state(x, y, state);
        }
    }
    return stroke;
}

Turn turn_of(const Request& request) {
    constexpr std::array<std::string_view, 4> names{"clockwise", "anticlockwise", "flipX", "flipY"};
    return static_cast<Turn>(detail::parse_choice("turn", request.text("turn"), names));
}

SoupOptions soup_options(const Session& session, const Request& request) {
    return {.seed = request.text("seed"),
            .density = detail::parse_real("density", request.text("density"), 0, 100) / 100,
            .rule = session.last_edit().rule(),
            .memory = session.spare_memory()};
}

Reply reply_with(const Rect& area) {
    return {{{"area", json_of(area)}}};
}

const Piece& held_piece(const Workspace& workspace, const Request& request) {
    if (!workspace.held || request.text("held") != std::to_string(workspace.held_number)) {
        throw Error("something else has been picked up since; pick this pattern again");
    }
    return *workspace.held;
}

Reply draw(Workspace& workspace, Request& request) {
    const Pattern stroke = read_stroke(workspace.session, request);
    workspace.session.edit([&](const Pattern& present) { return covered_with(present, stroke); });
    return {};
}

Reply erase(Workspace& workspace, Request& request) {
    const Pattern stroke = read_stroke(workspace.session, request);
    workspace.session.edit([&](const Pattern& present) { return present - stroke; });
    return {};
}

Reply clear(Workspace& workspace, Request& /*request*/) {
    Session& session = workspace.session;
    Pattern blank;
    blank.set_rule(session.last_edit().rule());
    blank.set_grid(session.last_edit().grid());
    session.open(Moment::starting_with(blank, "Untitled", session.moment().chosen));
    return {};
}

/// The library has boards of no cells, but there is nothing to see on one.
detail::Size visible_size(const std::string& text) {
    const detail::Size size = detail::parse_size("Size", text);
    if (size.width == 0 || size.height == 0) {
        throw Error(fmt::format("Size: {} x {} holds no cells; give each side at least 1",
                                size.width, size.height));
    }
    return size;
}

Pattern without_states_beyond(const Rule& rule, Pattern pattern) {
    if (detail::has_marks(pattern.rule()) && rule.states() == 2) {
        return pattern; // Its live cells are taken, whatever their marks.
    }
    for (int state = rule.states(); state < pattern.states(); ++state) {
        Pattern part = pattern;
        detail::PatternAccess::set_cells(
            part, detail::cells_in_state(detail::PatternAccess::cells(pattern), state));
        pattern = pattern - part;
    }
    return pattern;
}

/// If the rule lacks the states of some cells, it only replies with how many those are, unless it
/// is told that it `clears` them.
Reply set_rule(Workspace& workspace, Request& request) {
    // A rule that came inside a file may not be found again by its name.
    std::optional<std::string> rule = request.optional("rule");
    if (rule == workspace.session.last_edit().rule().to_string()) {
        rule.reset();
    }
    if (request.has("size")) {
        visible_size(request.text("size"));
    }
    const detail::Overrides overrides(rule, request.optional("edges"), request.optional("size"),
                                      workspace.rule_options());
    Reply reply;
    workspace.session.choose([&](const Pattern& present) {
        const Pattern kept = without_states_beyond(overrides.rule_for(present.rule()), present);
        if (const Integer misfits = present.population() - kept.population();
            misfits > 0 && !request.has("clears")) {
            reply.fields["misfits"] = misfits.to_string();
            return present;
        }
        return overrides.apply(kept);
    });
    return reply;
}

Reply open_soup(Workspace& workspace, Request& request) {
    Session& session = workspace.session;
    const auto [width, height] = visible_size(request.text("size"));
    const detail::Overrides overrides(request.optional("rule"), request.text("edges"), {});
    SoupOptions options = soup_options(session, request);
    options.rule = overrides.rule_for(options.rule);
    Pattern pattern = soup(width, height, options);
    pattern.set_comments(
        {fmt::format("Seed {}, {}% alive", options.seed, request.text("density"))});
    session.open(Moment::starting_with(overrides.apply(std::move(pattern)),
                                       fmt::format("Soup {} × {}", width, height),
                                       session.moment().chosen));
    return {};
}

Reply delete_area(Workspace& workspace, Request& request) {
    return reply_with(workspace.editor.replace({{}, request.area()}));
}

Reply fill_area(Workspace& workspace, Request& request) {
    const Rect area = request.area();
    const SoupOptions options = soup_options(workspace.session, request);
    detail::check_memory("filling this selection", (area.width * area.height).to_double() / 8,
                         options.memory, "select less");
    const Pattern cells = soup(area.width.to_int64(), area.height.to_int64(), options);
    const Piece piece = Piece::of(cells, {0, 0, area.width, area.height});
    return reply_with(workspace.editor.replace(piece.moved_to(area.x, area.y)));
}

Reply move_area(Workspace& workspace, Request& request) {
    return reply_with(
        workspace.editor.move(request.area(), request.integer("dx"), request.integer("dy")));
}

Reply turn_area(Workspace& workspace, Request& request) {
    return reply_with(workspace.editor.turn(request.area(), turn_of(request)));
}

Reply advance_area(Workspace& workspace, Request& request) {
    const auto deadline = std::chrono::steady_clock::now() + longest_partial_step;
    return reply_with(workspace.editor.advance(
        request.area(), detail::parse_count("generations", request.text("generations")),
        workspace.spare_options(),
        [&](const Progress&) { return std::chrono::steady_clock::now() < deadline; }));
}

/// Holds what a move of the area would take along, so that a drag can show it.
Reply lift_area(Workspace& workspace, Request& request) {
    return workspace.hold(workspace.editor.lift(request.area()));
}

Reply turn_held(Workspace& workspace, Request& request) {
    return workspace.hold(held_piece(workspace, request).turned(turn_of(request)));
}

Reply show_held(Workspace& workspace, Request& request) {
    Reply reply;
    reply.attach(detail::view_of(held_piece(workspace, request).cells, request.viewport()));
    return reply;
}

Reply place_held(Workspace& workspace, Request& request) {
    return reply_with(workspace.editor.place(
        held_piece(workspace, request).moved_to(request.integer("x"), request.integer("y"))));
}

} // namespace

const Routes edit_routes = {
    {"draw", holds::session, draw},          {"erase", holds::session, erase},
    {"clear", holds::session, clear},        {"rule", holds::session, set_rule},
    {"soup", holds::session, open_soup},     {"delete", holds::session, delete_area},
    {"fill", holds::session, fill_area},     {"move", holds::session, move_area},
    {"turn", holds::session, turn_area},     {"evolve", holds::session, advance_area},
    {"lift", holds::session, lift_area},     {"turnheld", holds::session, turn_held},
    {"showheld", holds::session, show_held}, {"place", holds::session, place_held},
};

} // namespace vivace::viewer
