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
         {view_routes, time_routes, edit_routes, file_routes, export_routes, analysis_routes}) {
        if (const auto found = std::ranges::find(routes, name, &Route::name);
            found != routes.end()) {
            return *found;
        }
    }
    throw Error(fmt::format("there is no route {}", detail::quoted_excerpt(name)));
}

void serve(Workspace& workspace, const Route& route, Request& request, Outlet& outlet) {
    auto lock = route.holds == holds::nothing ? std::unique_lock<std::mutex>()
                                              : std::unique_lock(workspace.*route.holds);
    const Reply reply = route.answer(workspace, request);
    if (route.holds == holds::session) {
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
        const ProgressCallback is_wanted = [&](const Progress&) { return !reply.is_abandoned(); };
        const detail::Work work(is_wanted);
        Request parsed(std::move(request), is_wanted);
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

void Api::interrupt() {
    workspace_->session.playback().interrupt();
}

} // namespace vivace::viewer
