#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <vivace/standard.hpp>

namespace vivace {

namespace detail {
struct RuleDefinition;
struct RuleAccess;
} // namespace detail

/// A rule file that is held in memory, such as one from a zip.
struct RuleFile {
    /// `Foo.rule`, `Foo.table` or `Foo.tree`.
    std::string name;
    std::string text;
};

struct RuleOptions {
    /// Where to look for rule files, before the folders in `VIVACE_PATH` and Golly's own.
    std::vector<std::string> folders{};
    /// The bytes that compiling a rule file may take. 0 means most of what this process may use.
    std::uint64_t memory = 0;
    /// These win over every other rule of their names.
    std::vector<RuleFile> files{};
};

/// What decides a cell's next state: any rule that Golly runs.
class Rule {
public:
    enum class Family : std::uint8_t {
        /// Two states over the 3 x 3 neighbourhood, totalistic or not.
        life_like,
        generations,
        /// HROT too.
        larger_than_life,
        history,
        super,
        investigator,
        /// A rule file's table or tree, or a built-in one such as WireWorld.
        table
    };

    /// Conway's Life, B3/S23.
    Rule();
    /// Reads a rule with no grid suffix: a notation such as `B36/S23`, `B2-a/S12` or `345/2/4`, a
    /// name such as `HighLife` or that of a rule file, or a rule file's whole text, from `@RULE`.
    /// Throws `Error` on anything else.
    Rule(std::string_view text);
    Rule(const char* text) : Rule(std::string_view(text)) {}
    Rule(const std::string& text) : Rule(std::string_view(text)) {}
    Rule(std::string_view text, const RuleOptions& options);

    /// The canonical spelling, or the name.
    std::string to_string() const;
    /// What the constructor reads back on any machine: a rule file's text, or else `to_string()`.
    std::string definition() const;

    Family family() const;
    /// From 2 to 256. State 0 is empty space.
    int states() const;
    /// How many cells away a neighbour can be.
    int range() const;
    /// The colour in which to show a state, as 0xRRGGBB.
    std::uint32_t colour(int state) const;
    /// Empty unless the rule names that state.
    std::string state_name(int state) const;

    /// The true next state of a cell. The nine bits of `neighbourhood`, from the highest, are
    /// NW N NE W centre E SW S SE. Throws `Error` unless the rule is Life-like.
    bool next(unsigned neighbourhood) const;
    /// Whether empty space comes alive under a two-state rule, so that patterns hold the cells that
    /// differ from the background.
    bool has_b0() const { return table_[0]; }

    friend bool operator==(const Rule& a, const Rule& b);

private:
    friend struct detail::RuleAccess;

    std::bitset<512> table_;
    unsigned neighbours_; // Affects the spelling only.
    std::shared_ptr<const detail::RuleDefinition> definition_;
};

} // namespace vivace
