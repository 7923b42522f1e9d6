/// The routes, a file for each group, and what they work on.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "viewer/session/api.hpp"
#include "viewer/session/editor.hpp"
#include "viewer/session/message.hpp"

namespace vivace::viewer {

struct Workspace {
    Workspace(Moment first, ApiOptions api_options);

    /// Guards the next four.
    std::mutex session_mutex;
    Session session;
    Editor editor{session};
    /// What is about to be placed, with its corner at (0, 0).
    std::optional<Piece> held;
    /// Tells a tab whether `held` is still the one that it picked up.
    std::uint64_t held_number = 0;

    /// One file and one analysis at a time keep the memory within bounds.
    std::mutex file_mutex;
    std::mutex analysis_mutex;
    std::atomic<std::uint64_t> cancellations = 0;
    const ApiOptions options;

    /// A library message, with its options named as the page has them.
    std::string worded(std::string_view message) const;
    /// Adds each note to the reply's `notes`.
    NoteCallback notes_into(Reply& reply) const;
    /// For work beside the playback. These two need the session's lock.
    UniverseOptions spare_options() const;
    /// Holds `piece`, and adds its description to `reply`.
    Reply hold(const Piece& piece, Reply reply = {});
};

/// The lock that a route is called with. Slow routes take the session's only for a moment, so that
/// frames keep coming.
enum class Holds : std::uint8_t { nothing, session, files, analysis };

struct Route {
    std::string_view name;
    Holds holds;
    Reply (*answer)(Workspace&, Request&);
};

std::span<const Route> view_routes();
std::span<const Route> time_routes();
std::span<const Route> edit_routes();
std::span<const Route> file_routes();
std::span<const Route> analysis_routes();

} // namespace vivace::viewer
