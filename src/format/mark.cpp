#include "format/mark.hpp"

#include <charconv>

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/digits.hpp"
#include "core/topology.hpp"
#include "format/text/writing.hpp"

namespace vivace::detail {
namespace {

std::string_view mark_field(std::string_view comment, std::string_view key) {
    const std::size_t at = comment.find(key);
    const std::string_view rest =
        at == std::string_view::npos ? "" : comment.substr(at + key.size());
    return rest.substr(0, rest.find(' '));
}

/// FNV-1a. The mark does not hold the text, which replacing the rule throughout would change too.
std::string checksum_of_rule(std::string_view rule) {
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const char letter : rule) {
        sum = (sum ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    }
    return fmt::format("{:016x}", sum);
}

std::string spell_mark(const CheckpointMark& mark, std::string_view checksum) {
    const auto& [origin, own] = mark;
    return fmt::format("{}source={:016x} start={} cells={:016x} at={}{}{}", mark_prefix,
                       origin.digest, origin.generation.to_string(), own.digest,
                       own.generation.to_string(), checksum.empty() ? "" : " setup=", checksum);
}

std::string spell_random(const RandomUpdates& random) {
    return random.is_random() ? fmt::format(" synchrony={} noise={} seed={}", random.synchrony,
                                            random.noise, *random.seed)
                              : "";
}

RandomUpdates parse_random(std::string_view comment) {
    RandomUpdates random{.seed = 0};
    const std::string_view synchrony = mark_field(comment, " synchrony=");
    const std::string_view noise = mark_field(comment, " noise=");
    const std::string_view seed = mark_field(comment, " seed=");
    fast_float::from_chars(synchrony.data(), synchrony.data() + synchrony.size(), random.synchrony);
    fast_float::from_chars(noise.data(), noise.data() + noise.size(), random.noise);
    std::from_chars(seed.data(), seed.data() + seed.size(), *random.seed);
    return random.is_random() ? random : RandomUpdates();
}

/// Its rules are still the checksum, until `check_mark` has seen the file's own.
std::optional<CheckpointMark> parse_mark(std::string_view comment) {
    const auto digest = [&](std::string_view key) {
        const std::string_view digits = mark_field(comment, key);
        std::uint64_t value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
        return value;
    };
    if (!comment.starts_with(mark_prefix)) {
        return std::nullopt;
    }
    try {
        const std::string rule(mark_field(comment, " setup="));
        CheckpointMark mark{
            {digest("source="), parse_stored_integer(mark_field(comment, "start=")), rule,
             parse_random(comment)},
            {digest("cells="), parse_stored_integer(mark_field(comment, " at=")), rule}};
        // Fields after these are left for later releases.
        const bool is_whole =
            (std::string(comment) + ' ')
                .starts_with(spell_mark(mark, rule) + spell_random(mark.origin.random) + ' ');
        return is_whole ? std::optional(std::move(mark)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

Fingerprint fingerprint(const Pattern& pattern) {
    return {pattern.digest(), pattern.generation(),
            rule_for_fingerprint(pattern.rule(), pattern.grid())};
}

std::string rule_for_fingerprint(const Rule& rule, const Grid& grid) {
    // A file does not keep the edges of a board that has no cells.
    return to_string(rule, has_no_cells(grid) ? Grid(grid.width(), grid.height()) : grid);
}

std::string to_comment(const CheckpointMark& mark) {
    return spell_mark(mark, checksum_of_rule(mark.own.rule)) + spell_random(mark.origin.random);
}

std::optional<CheckpointMark> remove_marks(std::vector<std::string>& comments) {
    std::optional<CheckpointMark> first;
    std::erase_if(comments, [&](const std::string& comment) {
        const std::optional<CheckpointMark> mark = parse_mark(comment);
        first = first ? first : mark;
        return mark.has_value();
    });
    return first;
}

void check_mark(CheckpointMark& mark, const Fingerprint& found, std::string_view name) {
    if (mark.own.rule.empty() || mark.own.rule == checksum_of_rule(found.rule)) {
        mark.origin.rule = mark.own.rule = found.rule;
    }
    if (mark.own != found) {
        throw Error(fmt::format("{}: this checkpoint is damaged: it is not as it was saved; use a "
                                "whole copy, or if you edited it, remove its '{}' comment",
                                name, mark_prefix.substr(0, mark_prefix.size() - 1)));
    }
}

std::optional<CheckpointMark> take_mark(Pattern& pattern, std::string_view name) {
    std::vector<std::string> comments = pattern.comments();
    std::optional<CheckpointMark> mark = remove_marks(comments);
    if (mark) {
        pattern.set_comments(std::move(comments));
        check_mark(*mark, fingerprint(pattern), name);
    }
    return mark;
}

Pattern marked(Pattern pattern, const std::optional<Fingerprint>& origin) {
    std::vector<std::string> comments = pattern.comments();
    remove_marks(comments);
    if (origin) {
        comments.insert(comments.begin(), to_comment({*origin, fingerprint(pattern)}));
    }
    pattern.set_comments(std::move(comments));
    return pattern;
}

} // namespace vivace::detail
