#include "viewer/session/routes.hpp"

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"

namespace vivace::viewer {

Workspace::Workspace(Moment first, ApiOptions api_options)
    : session(std::move(first), api_options.universe, api_options.driver),
      options(std::move(api_options)) {}

std::string Workspace::worded(std::string_view message, detail::Spellings spellings) const {
    spellings.emplace("memory", options.memory_option);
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
    constexpr std::string_view by_folder = "name its folder with the `folders` option";
    if (const std::size_t at = text.find(by_folder); at != std::string::npos) {
        text.replace(at, by_folder.size(), "open its rule file too");
    }
    return detail::worded(text, spellings);
}

NoteCallback Workspace::notes_into(Reply& reply) const {
    return [this, &reply](std::string_view note) { reply.fields["notes"].push_back(worded(note)); };
}

UniverseOptions Workspace::spare_options() const {
    UniverseOptions spare = options.universe;
    spare.memory = session.spare_memory();
    spare.random = session.moment().random();
    return spare;
}

RuleOptions Workspace::rule_options() const {
    return {.folders = options.rule_folders, .memory = session.spare_memory(), .files = rule_files};
}

Reply Workspace::hold(const Piece& piece, Reply reply) {
    held = piece.moved_to(0, 0);
    reply.fields["held"] = std::to_string(++held_number);
    reply.fields["area"] = json_of(piece.box);
    return reply;
}

} // namespace vivace::viewer
