#include "job/checkpoint/mark.hpp"

#include <charconv>

#include <fmt/core.h>

#include "core/topology.hpp"
#include "job/options/values.hpp"

namespace vivace::detail {
namespace {

constexpr std::string_view mark_prefix = "vivace-checkpoint ";

std::string_view mark_field(std::string_view comment, std::string_view key) {
    const std::size_t at = comment.find(key);
    const std::string_view rest =
        at == std::string_view::npos ? "" : comment.substr(at + key.size());
    return rest.substr(0, rest.find(' '));
}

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
        CheckpointMark mark{digest("source="), Integer::parse(mark_field(comment, "start=")),
                            digest("cells="), Integer::parse(mark_field(comment, " at="))};
        // Fields after these are left for later releases.
        const bool is_whole = (std::string(comment) + ' ').starts_with(to_comment(mark) + ' ');
        return is_whole ? std::optional(std::move(mark)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

std::string to_comment(const CheckpointMark& mark) {
    return fmt::format("{}source={} start={} cells={} at={}", mark_prefix,
                       format_digest(mark.source), mark.start.to_string(),
                       format_digest(mark.cells), mark.at.to_string());
}

std::optional<CheckpointMark> take_checkpoint_mark(std::vector<std::string>& comments) {
    for (auto comment = comments.begin(); comment != comments.end(); ++comment) {
        if (auto mark = parse_mark(*comment)) {
            comments.erase(comment);
            return mark;
        }
    }
    return std::nullopt;
}

Fingerprint fingerprint(const Pattern& pattern) {
    return {pattern.rule(), pattern.grid(), pattern.generation(), pattern.digest()};
}

void check_undamaged(std::string_view name, const Fingerprint& saved, const CheckpointMark& mark) {
    if (mark.cells != saved.digest || mark.at != saved.generation) {
        throw Error(fmt::format("{}: this checkpoint is damaged: it is not as it was saved; use a "
                                "whole copy, or if you edited it, remove its '{}' comment",
                                name, mark_prefix.substr(0, mark_prefix.size() - 1)));
    }
}

void check_resumable(const std::filesystem::path& file, const Fingerprint& saved,
                     const std::optional<CheckpointMark>& mark, const Fingerprint& origin,
                     const Integer& target) {
    const auto refuse = [&](const std::string& cause_and_fix) {
        throw Error(fmt::format("{}: {} give the `checkpoint` option another file", file.string(),
                                cause_and_fix));
    };
    if (!mark) {
        refuse("this file is not a checkpoint;");
    }
    if (saved.rule != origin.rule || saved.grid != origin.grid) {
        refuse(fmt::format("this is the checkpoint of another job, under {} and not {}; use the "
                           "same rule and grid, or",
                           to_string(saved.rule, saved.grid), to_string(origin.rule, origin.grid)));
    }
    if (mark->source != origin.digest || mark->start != origin.generation) {
        refuse("this is the checkpoint of another job, which began with another pattern; name that "
               "one, or");
    }
    check_undamaged(file.string(), saved, *mark);
    if (saved.generation > target) {
        refuse(fmt::format(
            "this checkpoint is at generation {}, past the goal of {}; raise the goal, or",
            saved.generation.to_string(), target.to_string()));
    }
}

} // namespace vivace::detail
