/// Routes that say what something is.

#include <fmt/core.h>

#include <vivace/identify.hpp>
#include <vivace/objects.hpp>

#include "job/options/values.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

constexpr int most_seconds_to_identify = 20;

/// What is found of the last edit holds for the present too, and dates it rightly. The present is
/// still worth a look when it lies beyond where that search ends.
std::vector<Kept> patterns_to_identify(Session& session, const Request& request) {
    const Kept present = session.present();
    if (request.has("width")) {
        return {std::make_shared<const Pattern>(Piece::of(*present, request.area()).cells)};
    }
    const Kept& edit = session.moment().edits.back();
    return edit->generation() == present->generation() ? std::vector{edit}
                                                       : std::vector{edit, present};
}

Reply identify_pattern(Workspace& workspace, Request& request) {
    using Clock = std::chrono::steady_clock;
    const double seconds =
        request.has("seconds")
            ? detail::parse_real("seconds", request.text("seconds"), 0, most_seconds_to_identify)
            : most_seconds_to_identify;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
    const auto go_on = [&](const Progress&) {
        return request.is_wanted() && Clock::now() < deadline;
    };

    std::unique_lock lock(workspace.session_mutex);
    const std::vector<Kept> patterns = patterns_to_identify(workspace.session, request);
    const IdentifyOptions options{.universe = workspace.spare_options(), .progress = go_on};
    lock.unlock();

    Identity identity;
    Integer from;
    for (const Kept& pattern : patterns) {
        identity = identify(*pattern, options);
        from = pattern->generation();
        if (identity.kind != Identity::Kind::unknown || !go_on({})) {
            break;
        }
    }
    if (identity.kind == Identity::Kind::unknown && Clock::now() >= deadline) {
        identity.evidence = fmt::format("nothing was certain after {} seconds", seconds);
    }
    std::string text = to_string(identity);
    constexpr std::string_view settles = "settles at";
    if (from > 0 && identity.settles_at == from && text.starts_with(settles)) {
        text.replace(0, settles.size(), "has settled by"); // Nothing is known of earlier ones.
    }
    return {{{"text", text}, {"from", from.to_string()}}};
}

/// The object that holds a live cell of the area.
Reply name_object(Workspace& workspace, Request& request) {
    std::unique_lock lock(workspace.session_mutex);
    const Kept present = workspace.session.present();
    const ObjectsOptions options{.memory = workspace.session.spare_memory()};
    lock.unlock();

    const std::optional<Rect> cell = first_live_cell(*present, request.area());
    const auto object = cell ? object_at(*present, cell->x, cell->y, options) : std::nullopt;
    Reply reply{
        {{"text", object ? to_string(*object) : ""}, {"from", present->generation().to_string()}}};
    if (object) {
        reply.fields["area"] = json_of(object->bounds);
    }
    return reply;
}

} // namespace

const Routes analysis_routes = {
    {"identify", holds::analysis, identify_pattern},
    {"object", holds::analysis, name_object},
};

} // namespace vivace::viewer
