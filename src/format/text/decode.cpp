#include "format/text/decode.hpp"

#include <algorithm>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

/// Several CRs before an LF are one line end: Windows adds one at each pass through text mode.
void unify_line_ends(std::string& text) {
    std::string_view rest = text;
    char* out = text.data();
    while (!rest.empty()) {
        const std::string_view plain = scan::take(rest, rest.find('\r'));
        std::char_traits<char>::move(out, plain.data(), plain.size());
        out += plain.size();
        const std::size_t returns = scan::take_while(rest, [](char c) { return c == '\r'; }).size();
        out = std::fill_n(out, rest.starts_with('\n') ? 0 : returns, '\n');
    }
    text.resize(static_cast<std::size_t>(out - text.data()));
}

bool is_verbatim_comment(std::string_view line) {
    return line.starts_with('!') ||
           (line.size() > 2 && line[0] == '#' && line[2] == ' ' && scan::one_of(line[1], "CcDNO"));
}

/// The ASCII that `character` stands for; never longer than itself.
std::string_view plain_form(std::string_view character, char& scratch) {
    struct Fold {
        std::string_view characters;
        std::string_view plain;
    };
    // NOLINTNEXTLINE(misc-misleading-bidirectional): these are escapes, listed to be dropped.
    static constexpr Fold folds[] = {
        {"\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000", " "},
        {"\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\ufe0f", ""},
        {"\u0085\u2028\u2029", "\n"},
        {"\u2212\u2010\u2011\u2013", "-"},
        {"\u201c\u201d\u201e", "\""},
        {"\u2018\u2019", "'"},
        {"\u2026", "..."},
        // Dots, hollow squares and circles: dead cells.
        {"\u00b7\u25a1\u25cb\u2591\u2b1c\u25fb\u25fd\u25ab\u26aa", "."},
        // Filled squares and circles: live ones.
        {"\u25a0\u25cf\u2588\u2b1b\u25fc\u25fe\u25aa\u26ab", "@"},
    };
    for (const Fold& fold : folds) {
        if (fold.characters.find(character) != scan::npos) {
            return fold.plain;
        }
    }
    if (character >= "\uff01" && character <= "\uff5e") { // Full-width ASCII.
        const int offset = character[1] == '\xBC' ? 0x20 : 0x60;
        scratch = static_cast<char>((character[2] & 0x3F) + offset);
        return {&scratch, 1};
    }
    return character;
}

void fold_to_ascii(std::string& text) {
    std::string_view rest = text;
    char* out = text.data();
    bool line_start = true;
    bool in_remark = false;
    while (!rest.empty()) {
        char scratch = 0;
        std::string_view piece;
        if (line_start && is_verbatim_comment(rest)) {
            piece = scan::take(rest, rest.find('\n'));
        } else {
            in_remark = line_start
                            ? scan::one_of(scan::first(scan::trim_left(rest.substr(0, 80))), "#!")
                            : in_remark;
            const std::size_t length = utf8_length(rest);
            piece = scan::take(rest, std::max<std::size_t>(length, 1));
            // Among cells, a byte that is no UTF-8 must still count as one character.
            piece = length == 0 && !in_remark ? "?" : piece;
            piece = length > 1 ? plain_form(piece, scratch) : piece;
        }
        line_start = piece.empty() ? line_start : piece == "\n";
        std::char_traits<char>::move(out, piece.data(), piece.size());
        out += piece.size();
    }
    text.resize(static_cast<std::size_t>(out - text.data()));
}

/// Blanks the `>` that start a line quoted in mail or Markdown, and backquotes short of a fence.
void blank_quoting(std::string& text) {
    const auto blank = [&](std::string_view piece) {
        std::fill_n(text.begin() + (piece.data() - text.data()), piece.size(), ' ');
    };
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = scan::take_line(rest);
        if (scan::trim_left(line).starts_with('>')) {
            blank(scan::take_while(line, [](char c) { return c == '>' || c == ' '; }));
        }
        while (!line.empty() && !scan::one_of(scan::first(scan::trim_left(line)), "#!")) {
            scan::take(line, line.find('`'));
            const auto quotes = scan::take_while(line, [](char c) { return c == '`'; });
            blank(quotes.size() < 3 ? quotes : quotes.substr(0, 0));
        }
    }
}

} // namespace

std::string decode_text(std::string bytes, std::string_view name) {
    std::string text = to_utf8(std::move(bytes), name);
    if (text.ends_with('\x1a')) { // The end-of-file mark of DOS.
        text.pop_back();
    }
    if (scan::has(text, '\r')) {
        unify_line_ends(text);
    }
    if (!scan::is_ascii(text)) {
        fold_to_ascii(text);
    }
    if (scan::has(text, '>') || scan::has(text, '`')) {
        blank_quoting(text);
    }
    return text;
}

} // namespace vivace::detail
