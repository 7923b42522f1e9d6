/// Routes that show things.

#include <algorithm>

#include <fmt/core.h>

#include "core/rule/symmetries.hpp"
#include "core/text/printable.hpp"
#include "engine/random.hpp"
#include "job/options/values.hpp"
#include "render/picture.hpp"
#include "teach/lesson.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

constexpr std::size_t most_comments_shown = 500;

/// As 0xRRGGBB.
int number_of(detail::Colour colour) {
    return (colour.red << 16) | (colour.green << 8) | colour.blue;
}

/// The colour of each density, then of grid lines.
json json_of(const detail::Palette& palette) {
    json densities;
    for (int density = 0; density <= 255; ++density) {
        densities.push_back(number_of(palette[detail::ink_of_density(density)]));
    }
    return {{"densities", densities}, {"gridLine", number_of(palette[detail::ink::grid_line])}};
}

/// Each state but 0, under a rule with more than two. Frames then hold states, not densities.
json states_of(const Rule& rule) {
    json states = json::array();
    for (int state = 1; state < rule.states() && rule.states() > 2; ++state) {
        states.push_back({{"name", detail::printable(rule.state_name(state))},
                          {"dark", number_of(detail::state_colour(rule, state, Theme::dark))},
                          {"light", number_of(detail::state_colour(rule, state, Theme::light))}});
    }
    return states;
}

/// `none`, `dead` or `wrap`; `other` for a grid that only a rule's suffix can name.
std::string_view edges_of(const Grid& grid) {
    if (grid.is_unbounded()) {
        return "none";
    }
    if (grid == Grid(grid.width(), grid.height(), Edges::dead)) {
        return "dead";
    }
    return grid == Grid(grid.width(), grid.height(), Edges::wrap) ? "wrap" : "other";
}

/// Null if the pattern cannot take random updates.
json chances_of(const Session& session) {
    const RandomUpdates random = session.moment().random();
    if (!detail::why_not_random(session.last_edit().rule(), session.last_edit().grid()).empty()) {
        return nullptr;
    }
    return {{"synchrony", random.synchrony},
            {"noise", random.noise},
            {"seed", random.seed ? std::to_string(*random.seed) : ""}};
}

/// What changes only with the revision.
json about(const Session& session) {
    const Pattern& pattern = session.last_edit();
    const Grid& grid = pattern.grid();
    json comments = json::array();
    for (std::size_t line = 0; line < std::min(pattern.comments().size(), most_comments_shown);
         ++line) {
        comments.push_back(detail::printable(pattern.comments()[line].substr(0, 2000)));
    }
    return {{"revision", std::to_string(session.revision())},
            {"opening", std::to_string(session.moment().opening)},
            {"edition", std::to_string(session.moment().edition)},
            {"name", detail::printable(session.moment().name)},
            {"comments", comments},
            {"rule", pattern.rule().to_string()},
            {"states", states_of(pattern.rule())},
            {"hasHexagons", detail::is_hexagonal(pattern.rule())},
            {"suffix", grid.to_string()},
            {"edges", edges_of(grid)},
            {"width", grid.has_width() ? json(std::to_string(grid.width())) : json()},
            {"height", grid.has_height() ? json(std::to_string(grid.height())) : json()},
            {"start", session.moment().edits.front()->generation().to_string()},
            {"lastEdit", session.moment().last_drawn()->generation().to_string()},
            {"chances", chances_of(session)},
            {"canUndo", session.can_undo()},
            {"canRedo", session.can_redo()}};
}

Reply setup(Workspace& /*workspace*/, Request& /*request*/) {
    return {{{"builtins", detail::builtin_names()},
             {"formats", detail::format_names(false)},
             {"palettes",
              {{"dark", json_of(detail::palette_of(Theme::dark))},
               {"light", json_of(detail::palette_of(Theme::light))}}}}};
}

Reply thumbnail_of(const Pattern& pattern) {
    const Rect scene = detail::scene_of(pattern.grid(), pattern.bounds());
    const Viewport viewport =
        detail::shot_of(scene, detail::zoom_to_fit(scene, 120, 80, 1)).viewport();
    Reply reply{{{"width", viewport.width},
                 {"height", viewport.height},
                 {"states", states_of(pattern.rule())},
                 {"hasHexagons", detail::is_hexagonal(pattern.rule())}}};
    reply.attach(detail::view_of(pattern, viewport));
    return reply;
}

/// Of a built-in pattern.
Reply preview(Workspace& workspace, Request& request) {
    return thumbnail_of(parse(request.text("name"), {.memory = workspace.options.universe.memory}));
}

/// What a list of stored patterns shows of this one. Its `key` is the same wherever the start and
/// the last edit are.
Reply summary(Workspace& workspace, Request& /*request*/) {
    const Moment& moment = workspace.session.moment();
    std::string key = moment.name;
    for (const Kept& edit : {moment.edits.front(), moment.edits.back()}) {
        const Rect box = edit->bounds().value_or(Rect{});
        key += fmt::format(" {:x} {} {} {} {}{}", edit->digest(), box.x.to_string(),
                           box.y.to_string(), edit->generation().to_string(),
                           edit->rule().to_string(), edit->grid().to_string());
    }
    const Pattern& shown =
        moment.edits.back()->bounds() ? *moment.edits.back() : *moment.edits.front();
    Reply reply = thumbnail_of(shown);
    reply.fields["summary"] = {
        {"key", key},
        {"name", detail::printable(moment.name)},
        {"population", shown.population().to_string()},
        {"generation", workspace.session.playback().generation().to_string()},
        {"isListed", moment.is_own && shown.bounds()},
        {"opening", std::to_string(moment.opening)},
        {"drawnAt", moment.drawn_at.to_string()}};
    return reply;
}

/// Attaches 9 * fate + count for each cell in view, and lists the reason for each such code.
void add_lesson(Session& session, const Viewport& viewport, bool is_stepping, Reply& reply) {
    constexpr std::int64_t most_cells = 1 << 16;
    constexpr int counts = 9;
    json& lesson = reply.fields["lesson"] = {{"reasons", json::array()}};
    try {
        const teach::RuleInWords words(session.last_edit().rule());
        if (is_stepping || viewport.level > 0 ||
            std::int64_t{viewport.width} * viewport.height > most_cells) {
            return;
        }
        const Explanation explained = explain(
            *session.present(), Rect{viewport.x, viewport.y, viewport.width, viewport.height});
        std::string codes;
        for (std::size_t row = 0; row < explained.fates.size(); ++row) {
            for (std::size_t column = 0; column < explained.fates[row].size(); ++column) {
                const Fate fate = explained.fates[row][column];
                const int count = explained.neighbours[row][column];
                codes += static_cast<char>((counts * static_cast<int>(fate)) + count);
                if (json& reason = lesson["reasons"][codes.back()]; reason.is_null()) {
                    reason = words.reason(fate, count);
                }
            }
        }
        reply.attach(std::move(codes));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        lesson["refusal"] = detail::worded(error.what(), {});
    }
}

/// Starts a step if asked to, then shows its result or, if it is a long one, its progress.
Reply frame(Workspace& workspace, Request& request) {
    const Viewport viewport = request.viewport();
    Session& session = workspace.session;
    if (const auto generations = request.optional("advance")) {
        session.advance(detail::parse_count("advance", *generations));
        session.playback().wait(detail::Playback::first_stretch);
    }
    auto [status, pixels, trail] = session.playback().frame(viewport);
    Reply reply{
        {{"generation", status.generation.to_string()},
         {"population", status.population.to_string()},
         {"scene", viewer::json_of(detail::scene_of(session.last_edit().grid(), status.bounds))},
         {"engine", to_string(status.engine)},
         {"hasTrail", session.playback().has_trail()}}};
    if (status.bounds) {
        reply.fields["bounds"] = viewer::json_of(*status.bounds);
    }
    if (status.step) {
        reply.fields["step"] = {{"done", status.step->done.to_string()},
                                {"total", status.step->total.to_string()},
                                {"target", status.target.to_string()}};
    } else if (const auto failure = session.playback().take_failure()) {
        reply.fields["failure"] = workspace.worded(*failure);
    }
    if (request.optional("revision") != std::to_string(session.revision())) {
        reply.fields["about"] = about(session);
    }
    reply.attach(std::move(pixels));
    reply.attach(std::move(trail));
    if (request.has("explain")) {
        add_lesson(session, viewport, status.step.has_value(), reply);
    }
    return reply;
}

/// Enough for a tab to tell whether it is behind.
Reply ping(Workspace& workspace, Request& /*request*/) {
    const std::unique_lock lock(workspace.session_mutex, std::try_to_lock);
    if (!lock) {
        return {};
    }
    Session& session = workspace.session;
    return {{{"revision", std::to_string(session.revision())},
             {"generation", session.playback().generation().to_string()},
             {"hasTrail", session.playback().has_trail()}}};
}

Reply trail(Workspace& workspace, Request& request) {
    workspace.session.show_trail(request.text("shown") == "true");
    return {};
}

/// Some live cell of an area, for the camera to hold on to.
Reply live_cell(Workspace& workspace, Request& request) {
    const std::optional<Rect> cell = first_live_cell(*workspace.session.present(), request.area());
    return cell ? Reply{{{"x", cell->x.to_string()}, {"y", cell->y.to_string()}}} : Reply{};
}

/// Reads coordinates as people type them.
Reply point(Workspace& /*workspace*/, Request& request) {
    return {{{"x", request.integer("x").to_string()}, {"y", request.integer("y").to_string()}}};
}

} // namespace

const Routes view_routes = {
    {"setup", holds::nothing, setup}, {"preview", holds::files, preview},
    {"frame", holds::session, frame}, {"ping", holds::nothing, ping},
    {"trail", holds::session, trail}, {"cell", holds::session, live_cell},
    {"point", holds::nothing, point}, {"summary", holds::session, summary},
};

} // namespace vivace::viewer
