/// Mirek's Cellebration files: `#KEY value` lines, with an RLE body on the `#L` lines.

#include <span>
#include <utility>

#include <fmt/core.h>

#include "core/rule/forms.hpp"
#include "core/rule/mcell.hpp"
#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/body.hpp"
#include "format/text/golly.hpp"

namespace vivace::detail {
namespace {

struct McellSettings {
    std::string_view game;
    /// The first line of the rule, and all its lines joined.
    std::string_view rule;
    std::string whole_rule;
    std::string_view golly_rule;
    std::string_view board;
    bool wraps = false;
};

/// Of the game "Rules table", these have names. More entries may follow the second.
constexpr std::string_view mcell_life = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
constexpr std::string_view mcell_history =
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
constexpr std::string_view mcell_wireworld =
    "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,0,3,1,1,3,3,3,3,3,3";

/// A Rules table has as many states as its cells.
bool has_open_states(const McellSettings& settings) {
    return settings.golly_rule.empty() && scan::is(settings.game, "rules table") &&
           settings.whole_rule != mcell_life && !settings.whole_rule.starts_with(mcell_history);
}

/// Nothing for a game that is not supported.
std::optional<std::string> respell_mcell_rule(const McellSettings& settings, int least_states) {
    const std::string& rule = settings.whole_rule;
    if (scan::is(settings.game, "rules table")) {
        return rule == mcell_wireworld && least_states <= 4
                   ? "WireWorld"
                   : respell_rules_table(rule, least_states);
    }
    if (scan::begins(settings.game, "vote")) {
        return respell_vote_rule(rule);
    }
    if (scan::is(settings.game, "weighted life") ||
        scan::is(settings.game, "weighted generations")) {
        return rule;
    }
    return std::nullopt;
}

StatedRule read_mcell_game(const Document& document, const McellSettings& settings,
                           int least_states) {
    const std::string_view game = settings.game;
    if (!settings.golly_rule.empty()) {
        return read_stated_rule(document, settings.golly_rule);
    }
    if (settings.whole_rule == mcell_life) {
        return {.is_named = true};
    }
    if (settings.whole_rule.starts_with(mcell_history)) {
        return {.rule = "LifeHistory", .is_named = true, .states = 9};
    }
    if (game.empty() || scan::is(game, "life") || scan::is(game, "generations") ||
        scan::is(game, "larger than life")) {
        return read_stated_rule(document, settings.rule);
    }
    try {
        return document.at(settings.rule.empty() ? game : settings.rule, [&] {
            const auto text = respell_mcell_rule(settings, least_states);
            if (!text) {
                throw Error(fmt::format("the MCell game {} is not supported; name a rule that does "
                                        "the same with the `rule` option",
                                        quoted_excerpt(game)));
            }
            const Rule rule(*text, {.memory = document.options().memory});
            return StatedRule{rule, {}, true, document.states(rule)};
        });
    } catch (const Error& error) {
        rethrow_unless_bad_input(error);
        if (!document.options().rule) {
            throw;
        }
        return read_stated_rule(document, {});
    }
}

StatedRule read_mcell_rule(const Document& document, const McellSettings& settings,
                           int least_states) {
    StatedRule stated = read_mcell_game(document, settings, least_states);
    if (std::string_view size = settings.board; !size.empty()) {
        const std::string_view width = scan::take_while(size, scan::digit);
        scan::take_while(size, [](char c) { return scan::one_of(c, " xX"); });
        if (width.empty() || !scan::all_digits(size)) {
            document.fail(settings.board, "the size of the board should read like '#BOARD 80x60'");
        }
        stated.grid = document.at(settings.board, [&] {
            return Grid::parse(fmt::format("{}{},{}", settings.wraps ? 'T' : 'P', width, size));
        });
    }
    return stated;
}

/// MCell's longer History rule numbers its marks otherwise than Golly's.
Cells with_golly_marks(const Cells& cells) {
    Cells renumbered;
    for (const auto& [from, to] :
         {std::pair(1, 1), {2, 2}, {3, 5}, {4, 4}, {5, 3}, {6, 6}, {7, 1}, {8, 4}}) {
        renumbered = renumbered | with_state(cells_in_state(cells, from), to);
    }
    return renumbered;
}

Cells read_mcell_cells(const Document& document, std::span<const std::string_view> lines,
                       int states, Comments& comments) {
    RleBody body(document, RleDialect::mcell, states, comments);
    for (const std::string_view line : lines) {
        body.read(line);
    }
    if (body.has_loose_count()) {
        document.fail(lines.back(),
                      "the cells end with a count and no tag; the file seems to be cut off");
    }
    return std::move(body).finish();
}

} // namespace

Loaded read_mcell(const Document& document, const Passage& passage) {
    McellSettings settings;
    Comments comments;
    ChargedVector<std::string_view> rows;
    for (std::string_view text = passage.text, key; !(text = scan::trim_left(text)).empty();) {
        std::string_view rest = scan::take_line(text);
        if (scan::take_char(rest, '#')) {
            key = scan::take_while(rest, scan::letter);
        } else if (!scan::is(key, "d")) { // Mailers fold long comments.
            document.fail_unexpected(rest, "in an MCell file, whose lines all start with #");
        }
        const std::string_view value = scan::trim(rest);
        if (scan::is(key, "game")) {
            settings.game = value;
        } else if (scan::is(key, "rule")) {
            settings.rule = settings.rule.empty() ? value : settings.rule;
            settings.whole_rule += value;
        } else if (scan::is(key, "golly")) {
            settings.golly_rule = value;
        } else if (scan::is(key, "board")) {
            settings.board = value;
        } else if (scan::is(key, "wrap")) {
            settings.wraps = value != "0";
        } else if (scan::is(key, "d")) {
            comments.add(document, rest);
        } else if (scan::is(key, "l")) {
            rows.push_back(rest);
        } else if (!scan::is(key, "mcell")) {
            document.leave_out(key);
        }
    }
    // Nothing marks the end, but MCell's last line ends in a live cell and a line end.
    if (!rows.empty() &&
        (passage.text.ends_with(rows.back()) || scan::trim(rows.back()).ends_with('.') ||
         scan::trim(rows.back()).ends_with('$'))) {
        document.note(rows.back(), "the cells end abruptly; check that they were not cut off");
    }
    Cells cells;
    if (has_open_states(settings) && !document.options().rule) {
        cells = read_mcell_cells(document, rows, most_states, comments);
    }
    const StatedRule stated = read_mcell_rule(document, settings, highest_state(cells) + 1);
    if (cells.empty()) {
        cells = read_mcell_cells(document, rows, stated.states, comments);
    }
    if (settings.golly_rule.empty() &&
        settings.whole_rule.starts_with(std::string(mcell_history) + ",")) {
        cells = with_golly_marks(cells);
    }
    if (const auto box = cells.bounds(); box && stated.grid.is_board()) {
        // MCell centres a pattern on its board, rounding down and right.
        const auto shift = [](std::int64_t side, const Integer& start, const Integer& length) {
            const Integer margin = length > side ? 0 : (side + 1 - length) / 2;
            return start + margin + length > side ? margin - start : margin;
        };
        cells = cells.translated(shift(stated.grid.width(), box->x, box->width),
                                 shift(stated.grid.height(), box->y, box->height));
    }
    return make_pattern(document, settings.board.empty() ? passage.text : settings.board, stated,
                        std::move(cells), std::move(comments));
}

} // namespace vivace::detail
