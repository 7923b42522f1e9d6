#include "format/rle/header.hpp"

#include <utility>

#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

/// Far more than any header takes; it keeps the search of a hostile text linear.
constexpr std::size_t longest_rle_header = 1000;

constexpr bool blank(char c) {
    return c == ' ' || c == '\t';
}

constexpr bool separates_fields(char c) {
    return scan::space(c) || c == ',' || c == ';';
}

/// Takes `key =` and the separators before it, if that is what comes next.
std::string_view take_header_key(std::string_view& text) {
    std::string_view rest = text;
    scan::take_while(rest, separates_fields);
    const std::string_view key = scan::take_while(rest, scan::letter);
    rest = scan::trim_left(rest);
    if (key.empty() || !scan::take_char(rest, '=')) {
        return {};
    }
    text = rest;
    return key;
}

/// A rule may hold spaces and commas, so it runs to the next key, the body or the end of the line.
std::string_view take_header_rule(std::string_view& text) {
    const std::string_view next_word = scan::first_word(text);
    if (!looks_like_rle(next_word) || !scan::has(scan::between(text, next_word), '\n')) {
        text = scan::trim_left(text);
    }
    const std::string_view start = text;
    for (std::string_view ahead = text; !text.empty() && text[0] != '\n'; ahead = text) {
        const bool at_gap = separates_fields(text[0]);
        if ((at_gap && !take_header_key(ahead).empty()) ||
            (blank(text[0]) &&
             (looks_like_rle(scan::first_word(text)) || scan::first_word(text).starts_with('#')))) {
            break;
        }
        text.remove_prefix(1);
    }
    std::string_view rule = scan::between(start, text);
    scan::take_while(rule, [](char c) { return scan::one_of(c, "\"'"); });
    while (!rule.empty() && scan::one_of(rule.back(), " \t,;\"'")) {
        rule.remove_suffix(1);
    }
    return rule;
}

std::optional<std::int64_t> take_header_size(std::string_view& text, RleHeader& header) {
    text = scan::trim_left(text);
    const std::string_view digits = scan::take_while(text, scan::digit);
    if (digits.empty()) {
        scan::take_while(text, [](char c) { return scan::one_of(c, "+-?0123456789"); });
    } else if (scan::one_of(scan::first(text), "bo$")) {
        header.runs_into_body = true;
    }
    return scan::to_int64(digits);
}

/// Keys that Life32 and others add, none of which bears on the cells.
bool is_harmless_key(std::string_view key) {
    return scan::is(key, "h") || scan::is(key, "v") || scan::is(key, "color") ||
           scan::is(key, "skip") || scan::is(key, "fps");
}

bool is_convincing(const RleHeader& header, std::string_view after, bool starts_line) {
    const bool has_sizes = header.width && header.height;
    if (looks_like_rle(scan::first_word(after.substr(0, longest_rle_header))) ||
        header.runs_into_body) {
        return true;
    }
    if (!header.rule.empty()) {
        return has_sizes;
    }
    return has_sizes && starts_line && !scan::has(header.text, '\n') &&
           scan::trim_left(scan::first_line(after)).empty();
}

} // namespace

std::optional<RleHeader> parse_rle_header(std::string_view text) {
    RleHeader header{.text = text.substr(0, 0)};
    bool seen_x = false;
    std::string_view rest = text.substr(0, longest_rle_header);
    for (std::string_view ahead = rest; !header.runs_into_body; ahead = rest) {
        const std::string_view key = take_header_key(ahead);
        if (key.empty() || (scan::is(key, "x") && std::exchange(seen_x, true))) {
            break;
        }
        rest = ahead;
        if (scan::is(key, "x") || scan::is(key, "y")) {
            (scan::is(key, "x") ? header.width : header.height) = take_header_size(rest, header);
        } else if (scan::is(key, "rule") || scan::is(key, "rules") ||
                   (seen_x && scan::is(key, "r"))) {
            header.rule = take_header_rule(rest);
            header.runs_into_body = header.rule.find_first_of("$!") != scan::npos;
        } else if (scan::between(text, key).empty()) {
            return std::nullopt;
        } else {
            header.unknown_key = is_harmless_key(key) ? header.unknown_key : key;
            scan::take_word(rest);
        }
    }
    if (rest.data() == text.data()) {
        return std::nullopt;
    }
    scan::take_while(rest, [](char c) { return blank(c) || c == ',' || c == ';'; });
    header.text = scan::between(text, rest);
    return header;
}

std::optional<RleHeader> find_rle_header(std::string_view line, std::string_view text) {
    for (std::size_t equals = line.find('='); equals != scan::npos;
         equals = line.find('=', equals + 1)) {
        const std::size_t key_end = scan::trim_right(line.substr(0, equals)).size();
        std::size_t key = key_end;
        while (key > 0 && scan::letter(line[key - 1])) {
            --key;
        }
        if (key == key_end) {
            continue;
        }
        const std::string_view start = text.substr(scan::between(text, line).size() + key);
        const auto header = parse_rle_header(start);
        if (header && is_convincing(*header, start.substr(header->text.size()), key == 0)) {
            return header;
        }
    }
    return std::nullopt;
}

bool looks_like_rle(std::string_view word) {
    if (const std::size_t end = word.find('!'); end != scan::npos) {
        word = word.substr(0, end + 1);
    }
    const auto made_of = [&](std::string_view set) {
        return word.find_first_not_of(set) == scan::npos;
    };
    if (scan::has(word, '$')) {
        return !scan::has(word, '=');
    }
    if (word.ends_with('!')) {
        return made_of("0123456789boBO.A!");
    }
    return made_of("0123456789bo") && (scan::has(word, 'o') || word.ends_with('b'));
}

std::size_t rle_length(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '!') {
            std::string_view rest = text.substr(at + 1);
            for (std::string_view ahead = rest;; rest = ahead) {
                scan::take_while(ahead, blank);
                scan::take_char(ahead, '\n');
                scan::take_while(ahead, blank);
                if (!scan::begins(ahead, "#c") || scan::begins(ahead, "#cxrle")) {
                    return scan::between(text, rest).size();
                }
                scan::take(ahead, ahead.find('\n'));
            }
        }
        if (text[at] == '#') {
            at = std::min(text.find('\n', at), text.size());
        }
    }
    return text.size();
}

} // namespace vivace::detail
