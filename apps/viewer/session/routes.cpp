#include "viewer/session/routes.hpp"

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"

namespace vivace::viewer {

Workspace::Workspace(Moment first, ApiOptions api_options)
    : session(std::move(first), api_options.universe, api_options.driver),
      options(std::move(api_options)) {}

std::string Workspace::worded(std::string_view message) const {
    detail::Spellings spellings{{"rule", "Rule"}, {"edges", "Edges"}, {"size", "Size"}};
    spellings.insert(options.start_options.begin(), options.start_options.end());
    // The library mostly knows only of the share that it was given.
    constexpr std::string_view limit = "the memory limit is";
    std::string text(message);
    const std::string whole = fmt::format("{} {}", limit,
                                          detail::describe_bytes(static_cast<double>(
                                              detail::resolve_memory(options.universe.memory))));
    if (const std::size_t at = text.find(limit);
        at != std::string::npos && text.find(whole) == std::string::npos) {
        text.replace(at, limit.size(), "its share of the memory is");
    }
    return detail::worded(text, spellings);
}

NoteCallback Workspace::notes_into(Reply& reply) const {
    return [this, &reply](std::string_view note) { reply.fields["notes"].push_back(worded(note)); };
}

UniverseOptions Workspace::spare_options() const {
    UniverseOptions spare = options.universe;
    spare.memory = session.spare_memory();
    return spare;
}

Reply Workspace::hold(const Piece& piece, Reply reply) {
    held = piece.moved_to(0, 0);
    reply.fields["held"] = std::to_string(++held_number);
    reply.fields["area"] = json_of(piece.box);
    return reply;
}

} // namespace vivace::viewer
