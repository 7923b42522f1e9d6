/// Routes by which patterns come in. A file passes through in pieces, and is never held whole.

#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/core.h>

#include "core/rule/tree/library.hpp"
#include "core/rule/tree/rule_file.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/topology.hpp"
#include "core/work.hpp"
#include "job/options/overrides.hpp"
#include "pattern/origin.hpp"
#include "pattern/states.hpp"
#include "viewer/session/routes.hpp"

namespace vivace::viewer {
namespace {

detail::LoadOptions options_to_read(Workspace& workspace) {
    const std::scoped_lock lock(workspace.session_mutex);
    detail::LoadOptions options;
    options.memory = workspace.session.spare_memory();
    options.keep_states = workspace.options.keep_states ? std::optional(true) : std::nullopt;
    options.rule_folders = workspace.options.rule_folders;
    options.rule_files = workspace.rule_files;
    if (const Rule& rule = workspace.session.last_edit().rule(); rule.states() > 2) {
        options.default_rule = rule;
    }
    return options;
}

ImageOptions image_options(const Request& request) {
    ImageOptions image;
    if (const auto threshold = request.optional("threshold")) {
        image.threshold = detail::parse_real("Threshold", *threshold, 0, 65'535);
    }
    image.dither = request.has("dither");
    image.invert = request.has("invert");
    image.width =
        detail::parse_whole("Width", request.optional("width").value_or("0"), 0, 1'000'000);
    return image;
}

/// Tells the page how many patterns there were to `pick` from. One that names no rule is under
/// Life, unless it has more states, and then under the board's rule.
detail::Loaded read_upload(Workspace& workspace, Request& request, Reply& reply) try {
    constexpr std::uint64_t longest_name = 256;
    detail::LoadOptions options = options_to_read(workspace);
    if (request.has("isLinked")) {
        options.default_rule = {};
    }
    options.format = detail::format_named(request.optional("format").value_or(""));
    options.pick = static_cast<std::size_t>(
        detail::parse_whole("pick", request.optional("pick").value_or("1"), 1, 1'000'000'000));
    options.on_note = workspace.notes_into(reply);
    options.image = image_options(request);
    const detail::Overrides overrides(request.optional("rule"), request.optional("edges"),
                                      request.optional("size"),
                                      {options.rule_folders, options.memory, options.rule_files});
    const std::string name = request.text("name");
    const detail::LoadOptions loading = overrides.for_reading(options);
    const bool is_short = request.bytes_left() <= longest_name;
    const std::string text = is_short ? request.take_text() : "";
    detail::Loaded loaded = is_short ? detail::load_text(text, name, loading)
                                     : detail::load_bytes(request.bytes(), name, loading);
    detail::check_limits();
    if (!loaded.names_rule && options.default_rule.states() > 2 &&
        detail::highest_state(detail::PatternAccess::cells(loaded.pattern)) < 2) {
        loaded.pattern.set_rule({});
    }
    overrides.apply_to(loaded);
    reply.fields["count"] = loaded.count;
    reply.fields["isImage"] = detail::is_image(loaded.format);
    reply.fields["isBuiltIn"] =
        std::ranges::count(detail::builtin_names(), detail::scan::trim(text)) > 0;
    return loaded;
} catch (const Error& error) {
    if (dynamic_cast<const Cancelled*>(&error) != nullptr) {
        throw;
    }
    throw Error(workspace.worded(error.what(), {{"rule", "Open's Rule"},
                                                {"format", "Open's Format"},
                                                {"size", "Open's Size"},
                                                {"edges", "Open's Edges"}}));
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
            pattern = detail::Overrides(chosen.rule, chosen.grid).apply(pattern);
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

/// A link means the same to everyone, so nothing that its reader has set bears on it.
Reply open_file(Workspace& workspace, Request& request) {
    Reply reply;
    detail::Loaded loaded = read_upload(workspace, request, reply);
    const std::scoped_lock lock(workspace.session_mutex);
    std::optional<Settings> chosen = workspace.session.moment().chosen;
    const auto is_given = [&](const char* key) { return request.has(key); };
    if (std::ranges::any_of(std::array{"isLinked", "rule", "edges", "size"}, is_given)) {
        chosen.reset();
    } else if (chosen) {
        chosen = carry_over(*chosen, loaded, workspace.notes_into(reply));
    }
    Moment moment = Moment::starting_with(std::move(loaded.pattern), request.text("name"), chosen);
    moment.is_own = !request.has("isLinked") && reply.fields["isBuiltIn"] == false;
    workspace.session.open(std::move(moment));
    return reply;
}

/// Holds a pattern to be placed. As with `|`, its rule must be Life or the board's, unless the
/// board is empty and so takes it.
Reply hold_guest(Workspace& workspace, Pattern guest, Reply reply) {
    const std::scoped_lock lock(workspace.session_mutex);
    const Rule& rule = workspace.session.last_edit().rule();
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

Reply hold_file(Workspace& workspace, Request& request) {
    Reply reply;
    detail::Loaded loaded = read_upload(workspace, request, reply);
    return hold_guest(workspace, std::move(loaded.pattern), std::move(reply));
}

/// Keeps a rule file for the patterns that name it. A browser may have renamed the file, so the
/// name on its first line counts too.
Reply add_rule_file(Workspace& workspace, Request& request) {
    const detail::LoadOptions options = options_to_read(workspace);
    std::uint64_t bytes = request.bytes_left();
    for (const RuleFile& file : options.rule_files) {
        bytes += file.text.size();
    }
    constexpr double copies = 8;
    detail::check_memory("this rule file", copies * static_cast<double>(bytes), options.memory);
    std::string text = request.take_text();
    text.erase(0, text.starts_with("\xef\xbb\xbf") ? 3 : 0);
    std::vector<std::string> names{request.text("name")};
    std::string rule = names.front().substr(0, names.front().rfind('.'));
    if (detail::is_rule_file_text(text)) {
        rule = detail::rule_file_name(text);
        names.push_back(detail::rule_file_stem(rule) + ".rule");
    }
    const std::scoped_lock lock(workspace.session_mutex);
    for (const std::string& name : names) {
        std::erase_if(workspace.rule_files, [&](const RuleFile& old) { return old.name == name; });
        workspace.rule_files.push_back({name, text});
    }
    return {{{"rule", detail::printable(rule)}}};
}

/// Gives `take` what `pack` wrote. Settles for the last edit if a later generation does not fit,
/// and says so in a note.
Reply unpack(Workspace& workspace, Request& request, const std::function<void(Moment)>& take) {
    if (request.text("version") != "1") {
        throw Error("the saved pattern is from a later version of Vivace");
    }
    Moment moment{.name = request.text("name"),
                  .edits = {},
                  .present = {},
                  .drawn_at = request.integer(request.has("drawnAt") ? "drawnAt" : "lastEdit"),
                  .is_own = request.optional("isOwn") != "false"};
    detail::LoadOptions options = options_to_read(workspace);
    options.default_rule = {};
    std::istringstream sizes(request.text("sizes"));
    Reply reply;
    try {
        for (std::uint64_t size = 0; sizes >> size;) {
            moment.present = std::make_shared<const Pattern>(
                detail::load_bytes(request.bytes(size), moment.name, options).pattern);
            if (moment.edits.empty() ||
                moment.present->generation() == request.integer("lastEdit")) {
                moment.edits.push_back(moment.present);
            }
            if (request.text("keepsSettings") == "true") {
                moment.chosen = {moment.present->rule(), moment.present->grid()};
            }
        }
        if (!moment.present) {
            throw Error("the saved pattern is damaged");
        }
        take(moment);
    } catch (const MemoryError& error) {
        if (moment.edits.empty() ||
            moment.edits.back()->generation() != request.integer("lastEdit")) {
            throw;
        }
        take(moment.at_last_edit());
        workspace.notes_into(reply)(error.what());
    }
    return reply;
}

template <void (Session::*Open)(Moment)>
Reply open_packed(Workspace& workspace, Request& request) {
    return unpack(workspace, request, [&](Moment moment) {
        const std::scoped_lock lock(workspace.session_mutex);
        (workspace.session.*Open)(std::move(moment));
    });
}

Reply hold_packed(Workspace& workspace, Request& request) {
    Kept drawn;
    unpack(workspace, request, [&](const Moment& moment) { drawn = moment.edits.back(); });
    return hold_guest(workspace, *drawn, {});
}

} // namespace

const Routes file_routes = {
    {"open", holds::files, open_file},
    {"hold", holds::files, hold_file},
    {"restore", holds::files, open_packed<&Session::restore>},
    {"reopen", holds::files, open_packed<&Session::open>},
    {"rehold", holds::files, hold_packed},
    {"rulefile", holds::files, add_rule_file},
};

} // namespace vivace::viewer
