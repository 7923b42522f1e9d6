#include "viewer/session/routes.hpp"

#include <map>

#include <fmt/core.h>

#include "core/system/machine.hpp"
#include "core/system/memory.hpp"
#include "core/text/phrases.hpp"

namespace vivace::viewer {

Workspace::Workspace(Moment first, ApiOptions api_options)
    : session(std::move(first), api_options.universe, api_options.driver),
      options(std::move(api_options)) {}

std::string Workspace::worded(std::string_view message) const {
    const std::map<std::string_view, std::string> spellings{
        {"rule", "Rule"},
        {"edges", "Edges"},
        {"size", "Size"},
        {"memory", options.memory_option},
        {"format", "the command line's --from"}};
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
    return detail::with_options_spelled(text, [&](std::string_view option) {
        const auto found = spellings.find(option);
        return found != spellings.end() ? found->second
                                        : fmt::format("the command line's --{}", option);
    });
}

NoteCallback Workspace::notes_into(Reply& reply) const {
    return [this, &reply](std::string_view note) { reply.fields["notes"].push_back(worded(note)); };
}

UniverseOptions Workspace::spare_options() const {
    UniverseOptions spare = options.universe;
    spare.memory = session.spare_memory();
    return spare;
}

void Workspace::hold(const Piece& piece, Reply& reply) {
    held = piece.moved_to(0, 0);
    reply.fields["held"] = std::to_string(++held_number);
    reply.fields["area"] = json_of(piece.box);
}

} // namespace vivace::viewer
