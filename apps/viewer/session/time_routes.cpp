/// Routes that go to another moment.

#include "job/options/values.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

template <void (Session::*Action)()>
Reply perform(Workspace& workspace, Request& /*request*/) {
    (workspace.session.*Action)();
    return {};
}

Reply go_to(Workspace& workspace, Request& request) {
    workspace.session.go_to(detail::parse_count("generation", request.text("generation")));
    workspace.session.playback().wait(detail::Playback::first_stretch);
    return {};
}

Reply step_back(Workspace& workspace, Request& request) {
    workspace.session.step_back(detail::parse_count("generations", request.text("generations")));
    workspace.session.playback().wait(detail::Playback::first_stretch);
    return {};
}

/// Takes no lock, so that it is answered whatever else is going on.
Reply cancel(Workspace& workspace, Request& request) {
    constexpr std::chrono::milliseconds patience{500};
    if (request.optional("only") != "step") {
        ++workspace.cancellations;
    }
    workspace.session.playback().interrupt();
    workspace.session.playback().wait(patience);
    return {};
}

} // namespace

std::span<const Route> time_routes() {
    static constexpr Route routes[] = {
        {"goto", Holds::session, go_to},
        {"back", Holds::session, step_back},
        {"rewind", Holds::session, perform<&Session::rewind>},
        {"reset", Holds::session, perform<&Session::reset>},
        {"undo", Holds::session, perform<&Session::undo>},
        {"redo", Holds::session, perform<&Session::redo>},
        {"cancel", Holds::nothing, cancel},
    };
    return routes;
}

} // namespace vivace::viewer
