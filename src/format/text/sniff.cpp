#include "format/text/sniff.hpp"

#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "core/rule/tree/rule_file.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "format/formats.hpp"
#include "format/rle/header.hpp"
#include "format/text/remarks.hpp"

namespace vivace::detail {
namespace {

/// A fence's language, such as `text`, is a lone word that is no row of cells.
void skip_fence_language(std::string_view& text) {
    std::string_view rest = text;
    scan::take_while(rest, [](char c) { return c == ' '; });
    const std::string_view word = scan::take_while(
        rest, [](char c) { return scan::letter(c) || scan::digit(c) || c == '+' || c == '-'; });
    scan::take_while(rest, [](char c) { return c == ' '; });
    if (scan::letter(scan::first(word)) && rest.starts_with('\n') &&
        word.find_first_not_of("0123456789-bBoOxXP") != scan::npos) {
        text = rest;
    }
}

/// Takes a fence or a tag from the start of `text`, and says whether a block is open after it.
std::optional<bool> take_block_marker(std::string_view& text, bool in_block) {
    if (text.starts_with("```") || text.starts_with("~~~")) {
        scan::take_while(text, [mark = text[0]](char c) { return c == mark; });
        if (!in_block) {
            skip_fence_language(text);
        }
        return !in_block;
    }
    const char closer = text[0] == '[' ? ']' : '>';
    constexpr std::size_t longest_tag = 200;
    std::string_view tag = text.substr(1, longest_tag);
    const bool opens = !scan::take_char(tag, '/');
    const std::string_view word = scan::take_while(tag, scan::letter);
    if (scan::one_of(text[0], "[<") &&
        (scan::is(word, "code") || scan::is(word, "pre") || scan::is(word, "viewer")) &&
        (tag.starts_with(closer) || scan::one_of(scan::first(tag), " =")) &&
        scan::has(tag, closer)) {
        scan::take(text, text.find(closer) + 1);
        return opens;
    }
    return std::nullopt;
}

using PartVisitor = std::function<void(std::string_view part, bool in_block)>;

/// Takes a comment, in which tags are text. Inside a block it stops at the block's own end, unless
/// the comment has opened a tag itself.
void skip_comment(std::string_view& text, char block_opener) {
    const std::string_view start = text;
    for (bool opened = false; block_opener != '\0' && !text.empty() && text[0] != '\n';) {
        std::string_view ahead = text;
        const auto opens = text[0] == block_opener ? take_block_marker(ahead, true) : std::nullopt;
        if (opens && !*opens && !opened) {
            return;
        }
        opened = opens.value_or(opened);
        text = opens ? ahead : text.substr(1);
    }
    text = start.substr(std::min(start.find('\n'), start.size()));
}

void for_each_fenced_part(std::string_view text, const PartVisitor& visit) {
    std::string_view part = text;
    char block_opener = '\0';
    static constexpr scan::CharacterSet may_start_marker("`~[<");
    const bool has_markers =
        std::ranges::any_of(std::string_view("`~[<"), [&](char c) { return scan::has(text, c); });
    for (std::string_view rest = text; has_markers && !rest.empty();) {
        rest = scan::trim_left(rest);
        if (scan::one_of(scan::first(rest), "#!")) {
            skip_comment(rest, block_opener);
        }
        while (!rest.empty() && rest[0] != '\n') {
            const std::string_view before = rest;
            const bool in_block = block_opener != '\0';
            if (const auto open =
                    may_start_marker(rest[0]) ? take_block_marker(rest, in_block) : std::nullopt) {
                visit(scan::between(part, before), in_block);
                part = rest;
                block_opener = *open ? before[0] : '\0';
                break;
            }
            rest.remove_prefix(1);
        }
    }
    visit(part, block_opener != '\0');
}

/// Takes a rule file, which runs up to another, or past its table up to a pattern.
std::string_view take_rule_text(std::string_view& text) {
    const std::string_view start = text;
    scan::take_line(text);
    for (bool has_table = false; !text.empty() && !is_rule_file_text(text); scan::take_line(text)) {
        if (has_table &&
            (text.starts_with("#CXRLE") || text.starts_with("x = ") || text.starts_with("[M2]") ||
             text.starts_with("#Life 1.0") || text.starts_with('!'))) {
            break;
        }
        has_table = has_table || text.starts_with("@TABLE") || text.starts_with("@TREE") ||
                    text.starts_with("@COLORS") || text.starts_with("@NAMES");
    }
    return scan::between(start, text);
}

/// Cuts the text at fences and tags, and takes the rule files out of it.
void for_each_part(
    std::string_view text, const PartVisitor& visit,
    const std::function<void(std::string_view)>& visit_rule = [](std::string_view) {}) {
    for_each_fenced_part(text, [&](std::string_view part, bool in_block) {
        for (std::size_t at = 0; (at = part.find("@RULE", at)) != scan::npos;) {
            if ((at == 0 || part[at - 1] == '\n') && is_rule_file_text(part.substr(at))) {
                visit(scan::take(part, std::exchange(at, 0)), in_block);
                visit_rule(take_rule_text(part));
            } else {
                ++at;
            }
        }
        visit(part, in_block);
    });
}

/// Says how many it found. A format that is given passes over all others.
std::size_t find_passages(const Document& document, std::string_view text, bool announced_only,
                          const PassageVisitor& visit) {
    const std::optional<Format> format = document.options().format;
    std::size_t found = 0;
    const PassageVisitor keep = [&](Passage passage) {
        const auto is_wanted = [&](Format other) {
            return !format || entry_of(*format).read == entry_of(other).read;
        };
        if (is_wanted(passage.format) ||
            (passage.other_format && is_wanted(*passage.other_format))) {
            ++found;
            passage.format = format.value_or(passage.format);
            visit(passage);
        }
    };
    find_announced(text, document.states(), keep);
    if (found == 0 && !announced_only) {
        find_sized_boards(text, document.states(), keep);
    }
    for (const FormatEntry& entry : format_table()) {
        if (entry.find != nullptr && found == 0 && !announced_only) {
            entry.find(text, document.states(), keep);
        }
    }
    return found;
}

bool is_web_page(std::string_view text) {
    text = scan::trim_left(text);
    return scan::begins(text, "<!doctype") || scan::begins(text, "<html") ||
           scan::begins(text, "<head") || scan::begins(text, "<?xml");
}

/// Visits every passage, and at least one.
void for_each_passage(const Document& document, const PassageVisitor& visit) {
    std::size_t count = 0;
    std::optional<std::string_view> first_block;
    std::optional<std::string_view> passed_over;
    const auto search = [&](bool prose_too) {
        for_each_part(document.text(), [&](std::string_view part, bool in_block) {
            if (scan::trim_left(part).empty()) {
                return;
            }
            const std::size_t found = find_passages(document, part, !in_block && !prose_too, visit);
            count += found;
            first_block = in_block && !first_block ? part : first_block;
            if (in_block && found == 0 && count < first_pick(document.options())) {
                passed_over = scan::trim_left(part);
            }
        });
        return count > 0;
    };
    if (search(/*prose_too=*/false)) {
        if (passed_over) {
            document.note(*passed_over, "skipped a code block that holds no pattern");
        }
        return;
    }
    if (search(/*prose_too=*/true)) {
        return;
    }
    if (const std::optional<Format> format = document.options().format) {
        // Its reader has the last word, and can say what is wrong.
        const std::string_view text = first_block.value_or(document.text());
        return visit({*format, text, text.substr(0, 0)});
    }
    const std::string_view start = scan::trim_left(document.text());
    if (is_rule_file_text(start)) {
        document.fail(start, "this is a rule file, not a pattern; name its rule in a pattern "
                             "beside it, or with the `rule` option");
    }
    document.fail(start, fmt::format("{} starts no pattern in a known format; if this is one, name "
                                     "its format with the `format` option",
                                     quoted_excerpt(scan::first_line(start))));
}

bool is_named_elsewhere(std::string_view rule_file, std::string_view text) {
    const std::string_view name = rule_file_name(rule_file);
    const std::size_t start = scan::between(text, rule_file).size();
    return text.find(name) < start || text.find(name, start + rule_file.size()) != scan::npos;
}

/// RLE reads its preamble, and a rule file goes on with the pattern that names it.
void leave_out_around(const Document& document, std::span<const Passage> passages) {
    const auto leave_out = [&](std::string_view gap) {
        while (!(gap = scan::trim_left(gap)).empty()) {
            if (!is_rule_file_text(gap)) {
                document.leave_out(scan::take_line(gap));
            } else if (const std::string_view file = take_rule_text(gap);
                       !is_named_elsewhere(file, document.text())) {
                document.leave_out(file);
            }
        }
    };
    std::string_view rest = document.text();
    for (const Passage& passage : passages) {
        leave_out(
            scan::between(rest, passage.format == Format::rle ? passage.preamble : passage.text));
        rest.remove_prefix(scan::between(rest, passage.text).size() + passage.text.size());
    }
    leave_out(rest);
}

/// What a rule file says is no remark on the pattern.
std::string_view remark_outside_rule_files(std::string_view text) {
    if (!scan::has(text, '@')) {
        return find_rule_remark(text);
    }
    std::string_view found;
    for_each_part(text, [&](std::string_view part, bool) {
        const std::string_view rule = find_rule_remark(part);
        found = rule.empty() ? found : rule;
    });
    return found;
}

/// The lines at the end of `text` that are blank or start with `#`.
std::string_view closing_comments(std::string_view text) {
    std::string_view start = text;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = scan::trim_left(scan::take_line(rest));
        start = line.empty() || line[0] == '#' ? start : rest;
    }
    return start;
}

std::string_view rule_in_header(const Passage& passage) {
    const auto header =
        passage.format == Format::rle ? parse_rle_header(passage.text) : std::nullopt;
    return header ? header->rule : "";
}

/// Settles whose the rule `remark` is, which ends `upper` and has only comments between it and
/// `lower`. It is the lower's if that has no other. Returns false if it may be either's.
bool settle_shared_remark(std::string_view remark, Passage& upper, Passage& lower) {
    const std::string_view header = rule_in_header(lower);
    const std::string_view below = header.empty() ? lower.rule : header;
    const bool touches_lower = scan::between(remark, lower.text).find("\n\n") == scan::npos;
    if (below.empty()) {
        const std::size_t line = scan::between(upper.text, remark).rfind('\n') + 1;
        lower.preamble = scan::between(upper.text.substr(line), lower.text);
        lower.rule = remark;
        upper.text = upper.text.substr(0, line);
        return touches_lower;
    }
    if (!rule_in_header(upper).empty()) {
        return true;
    }
    if (!upper.rule.empty()) {
        return remark == upper.rule || remark == below;
    }
    upper.rule = remark;
    return !touches_lower || remark != header;
}

/// Gives each of several patterns the rule of its remark.
void share_out_remarks(const Document& document, std::span<Passage> all) {
    const ReadOptions& options = document.options();
    const auto after = [](const Passage& passage) {
        return passage.text.substr(passage.text.size());
    };
    // From the last, since a remark that it takes cannot be that of the one above.
    for (std::size_t number = all.size(); number > 0; --number) {
        Passage& passage = all[number - 1];
        const std::string_view start = number > 1 ? after(all[number - 2]) : document.text();
        const std::string_view closing = closing_comments(passage.text);
        passage.rule = remark_outside_rule_files(scan::between(start, closing));
        const std::string_view remark = find_rule_remark(closing);
        if (remark.empty()) {
            continue;
        }
        const std::string_view gap =
            number < all.size() ? scan::between(after(passage), all[number].text) : "";
        if (number == all.size() || all[number].format != Format::rle ||
            closing_comments(gap).size() < gap.size()) {
            passage.rule = remark;
        } else if (!settle_shared_remark(remark, passage, all[number]) && !options.rule &&
                   (is_picked(number, options) || is_picked(number + 1, options))) {
            document.fail(remark, fmt::format("{} may be the rule of the pattern above or below; "
                                              "move it into a header, as 'rule = {}'",
                                              quoted_excerpt(remark), remark));
        }
    }
}

} // namespace

ChargedVector<Passage> choose_passages(const Document& document, std::size_t& count) {
    const std::string_view text = document.text();
    if (scan::trim_left(text).empty()) {
        throw Error(fmt::format("{}: the input is empty, so it holds no pattern", document.name()));
    }
    if (const std::size_t nul = text.find('\0'); nul != scan::npos) {
        document.fail(text.substr(nul), "binary data in the text; the file may be damaged");
    }
    if (is_web_page(text)) {
        document.fail(scan::trim_left(text), "this is a web page, not a pattern; download the raw "
                                             "file, or copy the pattern out of the page");
    }
    const ReadOptions& options = document.options();
    const std::string_view remark = remark_outside_rule_files(text);
    ChargedVector<Passage> passages;
    for_each_passage(document, [&](const Passage& passage) {
        // Whose a remark is depends on the patterns around it.
        if (is_picked(++count, options) || !remark.empty()) {
            passages.push_back(passage);
        }
    });
    if (count < first_pick(options)) {
        return {};
    }
    if (count == 1 || options.pick == every_pattern) { // Else it is enough that there are others.
        leave_out_around(document, passages);
    }
    if (count == 1) {
        passages[0].rule = remark;
    } else if (!remark.empty()) {
        share_out_remarks(document, passages);
        if (options.pick != every_pattern) {
            passages = {passages[first_pick(options) - 1]};
        }
    }
    const std::vector<RuleKey> keys = find_rule_keys(text);
    for (Passage& passage : passages) {
        const std::string_view rule = rule_of_keys(keys, passage.text);
        passage.rule = rule.empty() ? passage.rule : rule;
    }
    return passages;
}

std::optional<std::string_view> find_embedded_rule(std::string_view text, std::string_view name) {
    std::optional<std::string_view> found;
    if (scan::has(text, '@')) {
        for_each_part(
            text, [](std::string_view, bool) {},
            [&](std::string_view rule) {
                found = !found && rule_file_name(rule) == name ? rule : found;
            });
    }
    return found;
}

} // namespace vivace::detail
