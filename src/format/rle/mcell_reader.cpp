/// Mirek's Cellebration files: `#KEY value` lines, with an RLE body on the `#L` lines.

#include <utility>

#include <fmt/core.h>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/body.hpp"
#include "format/text/golly.hpp"

namespace vivace::detail {
namespace {

struct McellSettings {
    std::string_view game;
    std::string_view rule;
    std::string_view golly_rule;
    std::string_view board;
    bool wraps = false;
};

/// Of the game "Rules table", Golly knows these two. More entries may follow the second.
constexpr std::string_view mcell_life = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
constexpr std::string_view mcell_history =
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

StatedRule read_mcell_rule(const Document& document, const McellSettings& settings) {
    const std::string_view game = settings.game;
    StatedRule stated;
    if (!settings.golly_rule.empty()) {
        stated = read_stated_rule(document, settings.golly_rule);
    } else if (settings.rule == mcell_life || settings.rule.starts_with(mcell_history)) {
        stated.is_named = true;
        if (settings.rule != mcell_life) {
            stated = {.rule = "LifeHistory", .is_named = true, .states = 9};
        }
    } else if (game.empty() || scan::is(game, "life") || scan::is(game, "generations") ||
               scan::is(game, "larger than life")) {
        stated = read_stated_rule(document, settings.rule);
    } else if (document.options().rule) {
        stated = read_stated_rule(document, {});
    } else {
        document.fail(game, fmt::format("the MCell game {} is not supported; name a rule that does "
                                        "the same with the `rule` option",
                                        quoted_excerpt(game)));
    }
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

/// Calls `visit` with the key and the rest of each line.
template <class Visit>
void for_each_mcell_line(const Document& document, std::string_view text, Visit visit) {
    while (!(text = scan::trim_left(text)).empty()) {
        std::string_view line = scan::take_line(text);
        if (!scan::take_char(line, '#')) {
            document.fail_unexpected(line, "in an MCell file, whose lines all start with #");
        }
        const std::string_view key = scan::take_while(line, scan::letter);
        visit(key, line);
    }
}

} // namespace

Loaded read_mcell(const Document& document, const Passage& passage) {
    McellSettings settings;
    Comments comments;
    for_each_mcell_line(document, passage.text, [&](std::string_view key, std::string_view rest) {
        const std::string_view value = scan::trim(rest);
        if (scan::is(key, "game")) {
            settings.game = value;
        } else if (scan::is(key, "rule")) {
            settings.rule = value;
        } else if (scan::is(key, "golly")) {
            settings.golly_rule = value;
        } else if (scan::is(key, "board")) {
            settings.board = value;
        } else if (scan::is(key, "wrap")) {
            settings.wraps = value != "0";
        } else if (scan::is(key, "d")) {
            comments.add(document, rest);
        } else if (!scan::is(key, "l") && !scan::is(key, "mcell")) {
            document.leave_out(key);
        }
    });
    const StatedRule stated = read_mcell_rule(document, settings);

    RleBody body(document, RleDialect::mcell, stated.states, comments);
    for_each_mcell_line(document, passage.text, [&](std::string_view key, std::string_view rest) {
        if (scan::is(key, "l")) {
            body.read(rest);
        }
    });
    Cells cells = std::move(body).finish();
    if (settings.golly_rule.empty() &&
        settings.rule.starts_with(std::string(mcell_history) + ",")) {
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
