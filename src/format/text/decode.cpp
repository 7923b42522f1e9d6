#include "format/text/decode.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
    std::size_t unit_size = 2;
    bool big_endian = false;
};

std::optional<WideEncoding> wide_encoding_of(std::string_view start) {
    if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0\xFE\xFF"sv)) {
        return WideEncoding{4, start[0] == '\0'};
    }
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
        return WideEncoding{2, start[0] == '\xFE'};
    }
    // With no byte-order mark, ASCII in UTF-16 shows as a NUL in every other byte.
    if (start.size() >= 4 && (start[0] == '\0') == (start[2] == '\0') &&
        (start[1] == '\0') == (start[3] == '\0') && (start[0] == '\0') != (start[1] == '\0')) {
        return WideEncoding{2, start[0] == '\0'};
    }
    return std::nullopt;
}

void append_utf8(std::string& text, std::uint32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const unsigned followers = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    text += static_cast<char>((0xFF80U >> followers) | (code >> (6 * followers)));
    for (unsigned i = followers; i-- > 0;) {
        text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
    }
}

std::string narrowed(std::string_view bytes, WideEncoding encoding) {
    const auto take_unit = [&] {
        std::uint32_t unit = 0;
        const std::string_view piece = scan::take(bytes, encoding.unit_size);
        for (std::size_t i = 0; i < piece.size(); ++i) {
            const char byte = piece[encoding.big_endian ? i : piece.size() - 1 - i];
            unit = (unit << 8U) | static_cast<unsigned char>(byte);
        }
        return unit;
    };
    std::string text;
    while (!bytes.empty()) {
        std::uint32_t code = take_unit();
        if (code >> 10U == 0xD800 >> 10U) {
            const std::uint32_t low = take_unit();
            const bool paired = low >> 10U == 0xDC00 >> 10U;
            if (!paired) {
                append_utf8(text, 0xFFFD);
            }
            code = paired ? 0x10000 + ((code & 0x3FFU) << 10U) + (low & 0x3FFU) : low;
        }
        append_utf8(text, code > 0x10FFFF || code >> 11U == 0xD800 >> 11U ? 0xFFFD : code);
    }
    return text;
}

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
        {"\u00b7\u25a1\u25cb\u2591", "."}, // Dots, hollow squares and circles: dead cells.
        {"\u25a0\u25cf\u2588", "@"},       // Filled squares and circles: live ones.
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
    while (!rest.empty()) {
        char scratch = 0;
        std::string_view piece;
        if (line_start && is_verbatim_comment(rest)) {
            piece = scan::take(rest, rest.find('\n'));
        } else {
            piece = scan::take(rest, utf8_length(rest));
            piece = piece.size() > 1 ? plain_form(piece, scratch) : piece;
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

bool is_ascii(std::string_view text) {
    std::uint64_t all = 0;
    for (; text.size() >= sizeof(all); text.remove_prefix(sizeof(all))) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, text.data(), sizeof(eight));
        all |= eight;
    }
    for (const char c : text) {
        all |= static_cast<unsigned char>(c);
    }
    return (all & 0x8080808080808080) == 0;
}

} // namespace

void require_text(std::string_view start, std::string_view name) {
    struct Signature {
        std::string_view magic;
        std::string_view complaint;
    };
    static constexpr std::string_view convert = "convert it to PBM, with black for live cells";
    static constexpr Signature images[] = {
        {"\x89PNG", "PNG"}, {"GIF87a", "GIF"}, {"GIF89a", "GIF"}, {"\xFF\xD8\xFF", "JPEG"},
        {"P2\n", "PGM"},    {"P5\n", "PGM"},   {"P3\n", "PPM"},   {"P6\n", "PPM"},
    };
    static constexpr Signature others[] = {
        {"PK\3\4", "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "an Office document; save the sheet as CSV"},
        {"\x93NUMPY", "a binary NumPy file; write the array with numpy.savetxt"},
        {"%PDF-", "a PDF document; copy the pattern out of it as text"},
        {"{\\rtf", "rich text; save it as plain text"},
        {"\xFD\x37zXZ", "compressed with xz; unpack it first"},
        {"BZh9", "compressed with bzip2; unpack it first"},
        {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it first"},
    };
    for (const auto& [magic, kind] : images) {
        if (start.starts_with(magic)) {
            throw Error(
                fmt::format("{}: this is a {} image, not a pattern; {}", name, kind, convert));
        }
    }
    for (const auto& [magic, complaint] : others) {
        if (start.starts_with(magic)) {
            throw Error(fmt::format("{}: this is {}", name, complaint));
        }
    }
    if (!wide_encoding_of(start) && scan::has(start, '\0')) {
        throw Error(fmt::format("{}: this is binary data, not a pattern", name));
    }
}

std::string repair_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        if (const std::size_t length = utf8_length(bytes); length > 0) {
            text += scan::take(bytes, length);
        } else {
            append_utf8(text, static_cast<unsigned char>(scan::take(bytes, 1)[0]));
        }
    }
    return text;
}

std::string decode_text(std::string bytes) {
    std::string text = std::move(bytes);
    if (const auto encoding = wide_encoding_of(text)) {
        text = narrowed(text, *encoding);
    }
    if (text.ends_with('\x1a')) { // The end-of-file mark of DOS.
        text.pop_back();
    }
    if (scan::has(text, '\r')) {
        unify_line_ends(text);
    }
    if (!is_ascii(text)) {
        text = repair_utf8(text);
        fold_to_ascii(text);
    }
    if (scan::has(text, '>') || scan::has(text, '`')) {
        blank_quoting(text);
    }
    return text;
}

} // namespace vivace::detail
