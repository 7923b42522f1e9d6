/// What `explain` and `check` share: a rule in words, and boards side by side.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/explain.hpp>

namespace vivace::teach {

using Board = std::vector<std::vector<int>>;

/// `[[0,1],[1,1]]`.
std::string to_json(const Board& board);
std::string to_json(const std::vector<std::vector<Fate>>& fates);

/// A rule, as a teacher would put it.
class RuleInWords {
public:
    /// Throws `Error` unless the rule is Life-like and without B0. `who` is the message's subject.
    explicit RuleInWords(const Rule& rule, std::string_view who = "explain");

    /// Both take a neighbourhood as `Rule::next` does.
    int count(unsigned neighbourhood) const;
    Fate fate(unsigned neighbourhood) const;

    /// `a live cell with more than three live neighbours dies`.
    std::string law(Fate fate) const;
    /// `alive with 4 live neighbours, so it dies of overpopulation`.
    static std::string outcome(Fate fate, int count);
    /// Both.
    std::string reason(Fate fate, int count) const;

private:
    Rule rule_;
    unsigned neighbours_ = 0;
    /// For each fate, a bit for each count that can lead to it.
    std::array<unsigned, 5> counts_{};
    int fewest_to_survive_ = 2;
};

enum class Tint : std::uint8_t { plain, faint, survives, born, lonely, crowded, wrong };

/// A titled matrix of short ASCII texts.
struct Panel {
    struct Cell {
        std::string text;
        Tint tint = Tint::plain;
    };

    std::string title;
    std::vector<std::vector<Cell>> rows{};
};

/// With its zeros faint.
Panel panel_of(std::string title, const Board& board);
std::string tinted(std::string_view text, Tint tint, bool in_colour);
/// Side by side, as many as fit a terminal, and then a blank line. A wrong cell is in brackets.
std::string side_by_side(const std::vector<Panel>& panels, bool in_colour);

} // namespace vivace::teach
