/// The routes, a file for each group, and what they work on.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/session/api.hpp"
#include "viewer/session/editor.hpp"
#include "viewer/session/message.hpp"

namespace vivace::viewer {

struct Workspace {
    Workspace(Moment first, ApiOptions api_options);

    /// Guards the next five.
    std::mutex session_mutex;
    Session session;
    Editor editor{session};
    /// What is about to be placed, with its corner at (0, 0).
    std::optional<Piece> held;
    /// Tells a tab whether `held` is still the one that it picked up.
    std::uint64_t held_number = 0;
    /// Those that the page has been given.
    std::vector<RuleFile> rule_files;

    /// One file and one analysis at a time keep the memory within bounds.
    std::mutex file_mutex;
    std::mutex analysis_mutex;
    const ApiOptions options;

    /// A library message, with its options named as the page has them: in the rule's dialog,
    /// unless other `spellings` are given.
    std::string worded(std::string_view message,
                       detail::Spellings spellings = {
                           {"rule", "Rule"}, {"edges", "Edges"}, {"size", "Size"}}) const;
    /// Adds each note to the reply's `notes`.
    NoteCallback notes_into(Reply& reply) const;
    /// For work beside the playback. These three need the session's lock.
    UniverseOptions spare_options() const;
    RuleOptions rule_options() const;
    /// Holds `piece`, and adds its description to `reply`.
    Reply hold(const Piece& piece, Reply reply = {});
};

/// The lock that a route is called with. Slow routes take the session's only for a moment, so that
/// frames keep coming.
namespace holds {
constexpr std::nullptr_t nothing = nullptr;
constexpr auto session = &Workspace::session_mutex;
constexpr auto files = &Workspace::file_mutex;
constexpr auto analysis = &Workspace::analysis_mutex;
} // namespace holds

struct Route {
    std::string_view name;
    std::mutex Workspace::* holds;
    Reply (*answer)(Workspace&, Request&);
};

using Routes = std::initializer_list<Route>;
extern const Routes view_routes, time_routes, edit_routes, file_routes, export_routes,
    analysis_routes;

} // namespace vivace::viewer
