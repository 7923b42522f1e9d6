/// Routes that go to another moment, or say how to get there.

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

Reply set_chances(Workspace& workspace, Request& request) {
    workspace.session.set_chances(detail::parse_real("Synchrony", request.text("synchrony"), 0, 1),
                                  detail::parse_real("Noise", request.text("noise"), 0, 1));
    return {};
}

/// Takes no lock, so that it is answered whatever else is going on.
Reply cancel(Workspace& workspace, Request& /*request*/) {
    constexpr std::chrono::milliseconds patience{500};
    workspace.session.playback().interrupt();
    workspace.session.playback().wait(patience);
    return {};
}

} // namespace

const Routes time_routes = {
    {"goto", holds::session, go_to},
    {"back", holds::session, step_back},
    {"rewind", holds::session, perform<&Session::rewind>},
    {"undo", holds::session, perform<&Session::undo>},
    {"redo", holds::session, perform<&Session::redo>},
    {"chances", holds::session, set_chances},
    {"cancel", holds::nothing, cancel},
};

} // namespace vivace::viewer
