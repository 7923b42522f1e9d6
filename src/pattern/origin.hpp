/// What a pattern remembers of the input that it was read from. Copies and later generations
/// remember it too, so that saving over that input can be checked by `check_nothing_lost`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <vivace/pattern.hpp>

namespace vivace::detail {

struct PatternOrigin {
    /// Absolute. Empty for a text that came from no file.
    std::filesystem::path file{};
    /// What the input held and the pattern does not, such as `2 other patterns`.
    std::vector<std::string> left_out{};
    // What the pattern held when it was read, which a format may have no place for.
    Rule rule{};
    Grid grid{};
    bool has_comments = false;
    bool has_generation = false;
    bool has_coordinates = false;
    /// The states of a History or Super rule were kept, though nobody asked for them.
    bool has_incidental_marks = false;
};

/// Whether the rule is History or Super: a two-state rule, with marks.
bool has_marks(const Rule& rule);
/// `pattern` under `rule`. Where that has two states, marks are dropped and live cells stay.
Pattern with_rule(Pattern pattern, const Rule& rule);
/// The live cells of a pattern with marks, under their two-state rule; any other as it is.
Pattern without_marks(Pattern pattern);
/// What a question such as "what is it?" is about: the live cells, if the marks are incidental and
/// none of them is a wall.
Pattern subject_of(Pattern pattern);

/// Throws `Error` unless cells made for `guest` may join those under `host`. Life stands for none.
void check_rules_agree(const Rule& host, const Rule& guest);

} // namespace vivace::detail
