#include "viewer/session/api.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/failure.hpp"
#include "core/text/printable.hpp"
#include "core/work.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

const Route& route_named(std::string_view name) {
    for (const auto routes :
         {view_routes(), time_routes(), edit_routes(), file_routes(), analysis_routes()}) {
        if (const auto found = std::ranges::find(routes, name, &Route::name);
            found != routes.end()) {
            return *found;
        }
    }
    throw Error(fmt::format("there is no route {}", detail::quoted_excerpt(name)));
}

std::unique_lock<std::mutex> lock_for(Workspace& workspace, Holds holds) {
    switch (holds) {
    case Holds::session:
        return std::unique_lock(workspace.session_mutex);
    case Holds::files:
        return std::unique_lock(workspace.file_mutex);
    case Holds::analysis:
        return std::unique_lock(workspace.analysis_mutex);
    default:
        return {};
    }
}

void serve(Workspace& workspace, const Route& route, Request& request, Outlet& outlet) {
    std::unique_lock lock = lock_for(workspace, route.holds);
    const Reply reply = route.answer(workspace, request);
    if (route.holds == Holds::session) {
        lock.unlock(); // So that a slow reader holds nobody up.
    }
    const std::string line =
        reply.fields.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
    outlet.begin(line.size() + reply.size);
    outlet.write(line);
    for (const auto& write : reply.parts) {
        write(outlet);
    }
}

} // namespace

Api::Api(Moment first, const ApiOptions& options)
    : workspace_(std::make_unique<Workspace>(std::move(first), options)) {}

Api::~Api() = default;

std::optional<std::string> Api::answer(std::string_view route, detail::ByteReader request,
                                       Outlet& reply) {
    try {
        const auto is_wanted = [&, seen = workspace_->cancellations.load()] {
            return workspace_->cancellations == seen && !reply.is_abandoned();
        };
        Request parsed(std::move(request), is_wanted);
        const detail::Work work([&](const Progress&) {
            parsed.check_wanted();
            return true;
        });
        serve(*workspace_, route_named(route), parsed, reply);
        return std::nullopt;
    } catch (const json::exception& error) {
        return fmt::format("the request is malformed: {}", error.what());
    } catch (const std::exception& error) {
        return workspace_->worded(detail::message_of(error));
    }
}

bool Api::wait(std::chrono::milliseconds patience) {
    return workspace_->session.playback().wait(patience);
}

void Api::cancel() {
    ++workspace_->cancellations;
    workspace_->session.playback().interrupt();
}

} // namespace vivace::viewer
