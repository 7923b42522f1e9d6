#include "format/text/sniff.hpp"

#include <optional>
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
        has_table = has_table || text.starts_with("@TABLE") || text.starts_with("@TREE");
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

/// Says whether it found any. A format that is given passes over all others.
bool find_passages(const Document& document, std::string_view text, bool announced_only,
                   const PassageVisitor& visit) {
    const std::optional<Format> format = document.options().format;
    bool found = false;
    const PassageVisitor keep = [&](Passage passage) {
        const auto is_wanted = [&](Format other) {
            return !format || entry_of(*format).read == entry_of(other).read;
        };
        if (is_wanted(passage.format) ||
            (passage.other_format && is_wanted(*passage.other_format))) {
            found = true;
            passage.format = format.value_or(passage.format);
            visit(passage);
        }
    };
    find_announced(text, document.states(), keep);
    if (!found && !announced_only) {
        find_sized_boards(text, document.states(), keep);
    }
    for (const FormatEntry& entry : format_table()) {
        if (entry.find != nullptr && !found && !announced_only) {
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

/// Counts the passages of a document and keeps the one wanted.
class PassageSearch {
public:
    PassageSearch(const Document& document, bool keeps_all)
        : document_(document), keeps_all_(keeps_all) {
        search(/*prose_too=*/false);
        if (count_ == 0) {
            search(/*prose_too=*/true);
            passed_over_.reset();
        }
    }

    std::vector<Passage> kept() && { return std::move(chosen_); }

    Choice result() const {
        const ReadOptions& options = document_.options();
        if (count_ == 0 && options.format && (options.pick <= 1 || options.pick == every_pattern)) {
            // Its reader has the last word, and can say what is wrong.
            const std::string_view text = first_block_.value_or(document_.text());
            leave_out_around({{*options.format, text, text.substr(0, 0)}});
            return {{{*options.format, text, text.substr(0, 0)}}, 1};
        }
        if (count_ == 0) {
            const std::string_view start = scan::trim_left(document_.text());
            if (is_rule_file_text(start)) {
                document_.fail(start,
                               "this is a rule file, not a pattern; name its rule in a pattern "
                               "beside it, or with the `rule` option");
            }
            document_.fail(start, fmt::format("{} starts no pattern in a known format; if this is "
                                              "one, name its format with the `format` option",
                                              quoted_excerpt(scan::first_line(start))));
        }
        if (chosen_.empty()) {
            throw Error(fmt::format("{}: there is no pattern {} to pick; it holds {}",
                                    document_.name(), options.pick, count_));
        }
        if (passed_over_) {
            document_.note(*passed_over_, "skipped a code block that holds no pattern");
        }
        if (options.pick == 0 && count_ > 1) {
            document_.note(
                scan::trim_left(chosen_[0].text),
                fmt::format("took the first of {} patterns; the `pick` option takes another",
                            count_));
        }
        if (chosen_.size() == count_) { // Else it is enough to say that there are others.
            leave_out_around(chosen_);
        }
        return {chosen_, count_};
    }

private:
    /// RLE reads its preamble, and a rule file goes on with the pattern that names it.
    void leave_out_around(const std::vector<Passage>& passages) const {
        const auto leave_out = [&](std::string_view gap) {
            while (!(gap = scan::trim_left(gap)).empty()) {
                if (!is_rule_file_text(gap)) {
                    document_.leave_out(scan::take_line(gap));
                } else if (const std::string_view file = take_rule_text(gap);
                           !is_named_elsewhere(file)) {
                    document_.leave_out(file);
                }
            }
        };
        std::string_view rest = document_.text();
        for (const Passage& passage : passages) {
            const std::string_view start =
                passage.format == Format::rle ? passage.preamble : passage.text;
            leave_out(scan::between(rest, start));
            rest.remove_prefix(scan::between(rest, passage.text).size() + passage.text.size());
        }
        leave_out(rest);
    }

    bool is_named_elsewhere(std::string_view rule_file) const {
        const std::string_view text = document_.text();
        const std::string_view name = rule_file_name(rule_file);
        const std::size_t start = scan::between(text, rule_file).size();
        return text.find(name) < start || text.find(name, start + rule_file.size()) != scan::npos;
    }

    void search(bool prose_too) {
        const ReadOptions& options = document_.options();
        const PassageVisitor count = [&](const Passage& passage) {
            if (is_picked(++count_, options) || keeps_all_) {
                chosen_.push_back(passage);
            }
        };
        for_each_part(document_.text(), [&](std::string_view part, bool in_block) {
            if (scan::trim_left(part).empty()) {
                return;
            }
            const bool found = find_passages(document_, part, !in_block && !prose_too, count);
            if (in_block && !first_block_) {
                first_block_ = part;
            }
            if (in_block && !found && chosen_.empty()) {
                passed_over_ = scan::trim_left(part);
            }
        });
    }

    const Document& document_;
    bool keeps_all_;
    std::size_t count_ = 0;
    std::vector<Passage> chosen_;
    std::optional<std::string_view> first_block_;
    std::optional<std::string_view> passed_over_;
};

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

/// The picked ones of several patterns, each with the rule that a remark gives it.
std::vector<Passage> picked_with_remarks(const Document& document) {
    std::vector<Passage> all = PassageSearch(document, /*keeps_all=*/true).kept();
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
    return options.pick == every_pattern
               ? all
               : std::vector<Passage>{all[std::max<std::size_t>(options.pick, 1) - 1]};
}

} // namespace

Choice choose_passages(const Document& document) {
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
    Choice choice = PassageSearch(document, /*keeps_all=*/false).result();
    if (const std::string_view remark = remark_outside_rule_files(text); choice.count == 1) {
        choice.passages[0].rule = remark;
    } else if (!remark.empty()) {
        choice.passages = picked_with_remarks(document);
    }
    const std::vector<RuleKey> keys = find_rule_keys(text);
    for (Passage& passage : choice.passages) {
        const std::string_view rule = rule_of_keys(keys, passage.text);
        passage.rule = rule.empty() ? passage.rule : rule;
    }
    return choice;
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
