/// Routes by which patterns go out. A large file is sent in pieces, and is never held whole.

#include <algorithm>

#include <fmt/core.h>

#include "core/rule/two_state.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "job/options/values.hpp"
#include "render/render.hpp"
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
/// its notes and any error, and again as it is sent. The most compact format has no limit, so that
/// whatever is on the board has a way out.
std::uint64_t attach_file(const Kept& pattern, Format format, Reply& reply,
                          const NoteCallback& on_note = {}) {
    constexpr std::size_t most_kept = 2 << 20;
    std::uint64_t size = 0;
    std::string kept;
    const Format compact = most_compact_format(*pattern);
    detail::SinkTo trial([&](std::string_view bytes) {
        detail::check_limits();
        size += bytes.size();
        kept += size <= most_kept ? bytes : "";
        if (size > largest_file && format != compact) {
            throw Error(fmt::format("the pattern is over 256 MiB in this format; download it as {}",
                                    compact == Format::pbm ? "PBM" : "macrocell"));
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

/// As `vivace render` makes it, from the present on.
Reply export_gif(Workspace& workspace, Request& request) {
    std::unique_lock lock(workspace.session_mutex);
    const Kept present = workspace.session.present();
    const RenderOptions options{
        .theme = request.optional("theme") == "light" ? Theme::light : Theme::dark,
        .frames = request.has("frames") ? detail::parse_whole("Frames", request.text("frames"), 1,
                                                              detail::most_frames)
                                        : 0,
        .every =
            detail::parse_count("Generations a frame", request.optional("every").value_or("1")),
        .universe = workspace.spare_options()};
    lock.unlock();

    detail::check_render_options(options, detail::PictureFormat::gif);
    Reply reply;
    std::string piece; // One string for it all would be copied as it grew.
    detail::SinkTo sink([&](std::string_view bytes) {
        piece += bytes;
        if (piece.size() > detail::ByteReader::chunk_size) {
            reply.attach(piece);
            piece.clear();
            detail::check_memory("this GIF", static_cast<double>(reply.size),
                                 options.universe.memory, "ask for fewer frames");
        }
    });
    detail::write_gif(*present, sink, options);
    reply.attach(piece);
    return reply;
}

Reply export_file(Workspace& workspace, Request& request) {
    if (request.text("format") == "gif") {
        return export_gif(workspace, request);
    }
    const auto format = detail::format_named(request.text("format"));
    if (!format || !detail::is_writable(*format)) {
        throw Error("that format cannot be written");
    }
    std::unique_lock lock(workspace.session_mutex);
    const auto edits =
        request.has("width") ? std::vector<Kept>() : workspace.session.edits_so_far();
    lock.unlock();
    Reply reply;
    attach_file(pattern_to_write(workspace, request), *format, reply, workspace.notes_into(reply));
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
    attach_file(pattern, is_huge ? Format::mc : Format::rle, reply, workspace.notes_into(reply));
    return reply;
}

Format format_to_rescue(const Pattern& pattern) {
    return is_too_much_for_rle(pattern) ? most_compact_format(pattern) : Format::rle;
}

/// The last edit if it has not been exported, for the page to hold in case the program is killed.
Reply spare(Workspace& workspace, Request& /*request*/) {
    std::unique_lock lock(workspace.session_mutex);
    const Moment moment = workspace.session.moment();
    const Kept& edit = moment.edits.back();
    const bool is_at_risk = workspace.session.is_unexported(edit) && edit->population() > 0;
    lock.unlock();
    if (!is_at_risk || detail::PatternAccess::cells(*edit).bytes() > largest_file) {
        return {};
    }
    const Format format = format_to_rescue(*edit);
    Reply reply{{{"name", detail::printable(moment.name)},
                 {"key", fmt::format("{} {}", moment.opening, moment.edits.size() > 1)},
                 {"generation", edit->generation().to_string()},
                 {"format", detail::format_name(format)}}};
    attach_file(edit, format, reply);
    return reply;
}

/// The start, the last edit and the present, as a request to `restore` them. Browsers store this,
/// so every version of it must stay readable.
Reply pack(Workspace& workspace, Request& /*request*/) {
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
        sizes += fmt::format("{} ", attach_file(part, format, reply));
    }
    reply.fields = {{"version", "1"},
                    {"name", moment.name},
                    {"sizes", sizes},
                    {"lastEdit", moment.edits.back()->generation().to_string()},
                    {"drawnAt", moment.drawn_at.to_string()},
                    {"isOwn", moment.is_own ? "true" : "false"},
                    {"keepsSettings", moment.chosen ? "true" : "false"}};
    return reply;
}

} // namespace

std::vector<std::pair<Kept, Format>> Api::unexported_edits() {
    const std::scoped_lock lock(workspace_->session_mutex);
    std::vector<std::pair<Kept, Format>> edits;
    for (const Kept& edit : workspace_->session.unexported_edits()) {
        edits.emplace_back(edit, format_to_rescue(*edit));
    }
    return edits;
}

const Routes export_routes = {
    {"export", holds::files, export_file},
    {"copy", holds::files, copy},
    {"spare", holds::nothing, spare},
    {"pack", holds::files, pack},
};

} // namespace vivace::viewer
