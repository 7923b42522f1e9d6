/// Routes by which patterns come and go. A file passes through in pieces, and is never held whole.

#include <algorithm>
#include <sstream>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/topology.hpp"
#include "job/options/overrides.hpp"
#include "pattern/origin.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

/// Beyond this, RLE is too much for a clipboard.
constexpr std::int64_t most_cells_copied_as_rle = 10'000'000;

/// PBM for a board that is held a bit a cell, and else macrocell; or whichever can hold it.
Format most_compact_format(const Pattern& pattern) {
    const Grid& grid = pattern.grid();
    const bool is_full_board =
        grid.is_board() && detail::Bitmap::bytes_needed(grid.width(), grid.height()) <=
                               static_cast<double>(detail::PatternAccess::cells(pattern).bytes());
    if (is_full_board && detail::TwoStateRule::takes(pattern.rule())) {
        return Format::pbm;
    }
    return detail::why_unwritable(pattern, Format::mc) ? Format::pbm : Format::mc;
}

/// Adds a file to `reply`, and returns its size. A large one is written twice: now for its size,
/// its notes and any error, and again as it is sent.
std::uint64_t attach_file(const Kept& pattern, Format format, const Request& request, Reply& reply,
                          const NoteCallback& on_note) {
    constexpr std::size_t most_kept = 2 << 20;
    std::uint64_t size = 0;
    std::string kept;
    detail::SinkTo trial([&](std::string_view bytes) {
        request.check_wanted();
        size += bytes.size();
        kept += size <= most_kept ? bytes : "";
        if (size > largest_file) {
            const Format compact = most_compact_format(*pattern);
            throw Error(fmt::format("the pattern is over 256 MiB in this format; {}",
                                    compact == format        ? "copy or delete a part of it"
                                    : compact == Format::pbm ? "download it as PBM"
                                                             : "download it as macrocell"));
        }
    });
    detail::save(*pattern, format, trial, on_note);
    if (size <= most_kept) {
        reply.attach(std::move(kept));
    } else {
        reply.size += size;
        reply.parts.emplace_back(
            [pattern, format](detail::Sink& sink) { detail::save(*pattern, format, sink, {}); });
    }
    return size;
}

/// The selection if the request has one, else everything.
Kept pattern_to_write(Workspace& workspace, const Request& request) {
    const std::scoped_lock lock(workspace.session_mutex);
    Kept present = workspace.session.present();
    if (!request.has("width")) {
        return present;
    }
    Pattern part = Piece::of(*present, request.area()).moved_to(0, 0).cells;
    if (detail::traits_of(part.rule()).is_timeless()) {
        part.set_generation(0);
    }
    return std::make_shared<const Pattern>(std::move(part));
}

Reply export_file(Workspace& workspace, Request& request) {
    const auto format = detail::format_named(request.text("format"));
    if (!format || !detail::is_writable(*format)) {
        throw Error("that format cannot be written");
    }
    std::unique_lock lock(workspace.session_mutex);
    const auto edits =
        request.has("width") ? std::vector<Kept>() : workspace.session.edits_so_far();
    lock.unlock();
    Reply reply;
    attach_file(pattern_to_write(workspace, request), *format, request, reply,
                workspace.notes_into(reply));
    // Last, so that a download which breaks off does not count.
    reply.parts.emplace_back([&workspace, edits](detail::Sink&) {
        const std::scoped_lock marking(workspace.session_mutex);
        for (const Kept& edit : edits) {
            workspace.session.mark_exported(edit);
        }
    });
    return reply;
}

bool is_too_much_for_rle(const Pattern& pattern) {
    return detail::why_unwritable(pattern, Format::rle) ||
           pattern.population() > most_cells_copied_as_rle;
}

/// As RLE, unless only macrocell can hold it.
Reply copy(Workspace& workspace, Request& request) {
    const Kept pattern = pattern_to_write(workspace, request);
    const bool is_huge = is_too_much_for_rle(*pattern);
    Reply reply{{{"format", is_huge ? "macrocell" : "RLE"}}};
    attach_file(pattern, is_huge ? Format::mc : Format::rle, request, reply,
                workspace.notes_into(reply));
    return reply;
}

ReadOptions options_to_read(Workspace& workspace) {
    const std::scoped_lock lock(workspace.session_mutex);
    return {.memory = workspace.session.spare_memory(),
            .keep_states = workspace.options.keep_states ? std::optional(true) : std::nullopt,
            .rule_folders = workspace.options.rule_folders};
}

/// Tells the page how many patterns there were to `pick` from.
detail::Loaded read_upload(Workspace& workspace, Request& request, Reply& reply) try {
    constexpr std::uint64_t longest_name = 256;
    ReadOptions options = options_to_read(workspace);
    options.pick = static_cast<std::size_t>(
        detail::parse_whole("pick", request.optional("pick").value_or("1"), 1, 1'000'000'000));
    options.on_note = workspace.notes_into(reply);
    const std::string name = request.text("name");
    detail::Loaded loaded = request.bytes_left() <= longest_name
                                ? detail::load_text(request.take_text(), name, {options})
                                : detail::load_bytes(request.bytes(), name, {options});
    request.check_wanted();
    reply.fields["count"] = loaded.count;
    return loaded;
} catch (const Error&) {
    // The page's own settings do not bear on reading.
    detail::rethrow_worded(workspace.options.start_options);
}

/// Gives a pattern that names no rule the user's, and the user's grid unless it has its own.
/// Returns what is chosen from now on.
std::optional<Settings> carry_over(const Settings& chosen, detail::Loaded& loaded,
                                   const NoteCallback& note) {
    Pattern& pattern = loaded.pattern;
    const std::string own = detail::to_string(pattern.rule(), pattern.grid());
    const std::string wanted = detail::to_string(chosen.rule, chosen.grid);
    if (own == wanted) {
        return chosen;
    }
    if (loaded.names_rule) {
        note(fmt::format("This pattern names its own rule, so {} replaces {}.", own, wanted));
        return std::nullopt;
    }
    if (pattern.grid().is_unbounded()) {
        try {
            pattern = detail::Overrides(detail::to_string({}, chosen.grid), {}, {}).apply(pattern);
        } catch (const Error&) {
            note(fmt::format("It does not fit the grid {}, so it is on the endless plane.",
                             chosen.grid.to_string()));
        }
    }
    pattern.set_rule(chosen.rule);
    if (const std::string now = detail::to_string(pattern.rule(), pattern.grid()); now != own) {
        note(fmt::format("It names no rule, so it runs under yours, {}.", now));
    }
    return chosen;
}

Reply open_file(Workspace& workspace, Request& request) {
    Reply reply;
    detail::Loaded loaded = read_upload(workspace, request, reply);
    const std::scoped_lock lock(workspace.session_mutex);
    std::optional<Settings> chosen = workspace.session.moment().chosen;
    if (chosen) {
        chosen = carry_over(*chosen, loaded, workspace.notes_into(reply));
    }
    workspace.session.open(
        Moment::starting_with(std::move(loaded.pattern), request.text("name"), chosen));
    return reply;
}

/// Reads a pattern to be placed. As with `|`, its rule must be Life or the board's, unless the
/// board is empty and so takes it.
Reply hold_file(Workspace& workspace, Request& request) {
    Reply reply;
    detail::Loaded loaded = read_upload(workspace, request, reply);
    const std::scoped_lock lock(workspace.session_mutex);
    const Rule& rule = workspace.session.last_edit().rule();
    Pattern guest = std::move(loaded.pattern);
    if (!detail::has_marks(rule)) {
        guest = detail::without_marks(std::move(guest));
    }
    if (guest.rule() == Rule()) {
        guest.set_rule(rule);
    } else if (workspace.session.playback().status().population > 0) {
        detail::check_rules_agree(rule, guest.rule());
    } else if (guest.rule() != rule) {
        workspace.notes_into(reply)(fmt::format(
            "It was made for {}, so the empty board will run that.", guest.rule().to_string()));
    }
    return workspace.hold(Piece::of(std::move(guest)), std::move(reply));
}

/// The start, the last edit and the present, as a request to `restore` them. Browsers store this,
/// so every version of it must stay readable.
Reply pack(Workspace& workspace, Request& request) {
    std::unique_lock lock(workspace.session_mutex);
    Moment moment = workspace.session.moment();
    moment.present = workspace.session.present();
    lock.unlock();

    std::vector<Kept> parts{moment.edits.front(), moment.edits.back(), moment.present};
    const auto generation_of = [](const Kept& pattern) { return pattern->generation(); };
    parts.erase(std::ranges::unique(parts, {}, generation_of).begin(), parts.end());
    Reply reply;
    std::string sizes;
    for (const Kept& part : parts) {
        const Format format = most_compact_format(*part);
        sizes += fmt::format("{} ", attach_file(part, format, request, reply, {}));
    }
    reply.fields = {{"version", "1"},
                    {"name", moment.name},
                    {"sizes", sizes},
                    {"lastEdit", moment.edits.back()->generation().to_string()},
                    {"keepsSettings", moment.chosen ? "true" : "false"}};
    return reply;
}

/// Settles for the last edit if a later generation does not fit, and says so in a note.
Reply restore(Workspace& workspace, Request& request) {
    Moment moment{request.text("name"), {}, {}};
    const ReadOptions options = options_to_read(workspace);
    const auto open = [&](Moment restored) {
        if (request.text("keepsSettings") == "true") {
            restored.chosen = {restored.present->rule(), restored.present->grid()};
        }
        const std::scoped_lock lock(workspace.session_mutex);
        workspace.session.restore(std::move(restored));
    };
    std::istringstream sizes(request.text("version") == "1" ? request.text("sizes") : "");
    Reply reply;
    try {
        for (std::uint64_t size = 0; sizes >> size;) {
            moment.present = std::make_shared<const Pattern>(
                detail::load_bytes(request.bytes(size), moment.name, {options}).pattern);
            if (moment.edits.empty() ||
                moment.present->generation() == request.integer("lastEdit")) {
                moment.edits.push_back(moment.present);
            }
        }
        if (!moment.present) {
            throw Error("the saved pattern is from a later version of Vivace");
        }
        open(moment);
    } catch (const MemoryError& error) {
        if (moment.edits.empty() ||
            moment.edits.back()->generation() != request.integer("lastEdit")) {
            throw;
        }
        open(moment.at_last_edit());
        workspace.notes_into(reply)(error.what());
    }
    return reply;
}

} // namespace

std::vector<std::pair<Kept, Format>> Api::unexported_edits() {
    const std::scoped_lock lock(workspace_->session_mutex);
    std::vector<std::pair<Kept, Format>> edits;
    for (const Kept& edit : workspace_->session.unexported_edits()) {
        edits.emplace_back(edit,
                           is_too_much_for_rle(*edit) ? most_compact_format(*edit) : Format::rle);
    }
    return edits;
}

std::span<const Route> file_routes() {
    static constexpr Route routes[] = {
        {"open", Holds::files, open_file},     {"hold", Holds::files, hold_file},
        {"export", Holds::files, export_file}, {"copy", Holds::files, copy},
        {"pack", Holds::files, pack},          {"restore", Holds::files, restore},
    };
    return routes;
}

} // namespace vivace::viewer
