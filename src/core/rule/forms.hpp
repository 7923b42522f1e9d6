/// What engines see of a rule that is not Life-like. Every family lowers to one of five forms.
///
/// | Form              | Families                                                    |
/// |-------------------|-------------------------------------------------------------|
/// | `GenerationsRule` | Generations; Larger than Life at range 1                    |
/// | `HistoryRule`     | History                                                     |
/// | `TreeRule`        | rule files, Super, Investigator, WireWorld, von Neumann's   |
/// | `TableRule`       | a rule file's table whose tree would be too large           |
/// | `RangeRule`       | Larger than Life, HROT                                      |
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <vivace/rule.hpp>

#include "core/rule/two_state.hpp"

namespace vivace::detail {

constexpr int most_states = 256;

/// Only state 1 is alive. An empty cell is born, and a live one stays, where `live` says so. Every
/// other cell that is not empty moves on to the next state, and from the last to 0.
struct GenerationsRule {
    Transition live;
    /// May be 2.
    int states = 0;

    friend bool operator==(const GenerationsRule&, const GenerationsRule&) = default;
};

/// Odd states are alive, and follow `live`. Births take 0 and 2 to 1, and 4 to 3; deaths take 1 to
/// 2, and 3 and 5 to 4. A wall never changes, and a live cell beside one dies.
struct HistoryRule {
    static constexpr int states = 7;
    static constexpr std::uint8_t wall = 6;

    Transition live;
    /// Which cells are beside one, as bits of an index into `live`.
    unsigned neighbours = 0;

    friend bool operator==(const HistoryRule&, const HistoryRule&) = default;
};

struct CellOffset {
    int dx = 0;
    int dy = 0;

    friend bool operator==(const CellOffset&, const CellOffset&) = default;
};

/// A decision tree that reads one cell at each level, and whose equal branches are shared.
struct TreeRule {
    int states = 0;
    /// The cell that each level reads, all within the 3 x 3 neighbourhood.
    std::vector<CellOffset> inputs;
    /// `levels[i][node * states + state]` is a node of level i + 1, or at the last level the next
    /// state. The root is node 0.
    std::vector<std::vector<std::uint32_t>> levels;

    friend bool operator==(const TreeRule&, const TreeRule&) = default;
};

using StateSet = std::bitset<most_states>;

/// A rule file's table as it is written. tree/table.hpp says what it means.
struct TableRule {
    struct Variable {
        /// In the order listed.
        std::vector<std::uint8_t> values;
        StateSet set;

        friend bool operator==(const Variable&, const Variable&) = default;
    };
    /// Its numbers are those of variables.
    struct Line {
        /// One for each input, and then the new state.
        std::vector<std::uint32_t> entries;
        /// Those that it uses twice, which have one value at a time. The last varies fastest.
        std::vector<std::uint32_t> bound;

        friend bool operator==(const Line&, const Line&) = default;
    };

    int states = 0;
    /// The centre comes first.
    std::vector<CellOffset> inputs;
    /// The symmetric images of a line: for each input, which of its entries goes there.
    std::vector<std::vector<int>> images;
    /// Whether the neighbours may also match in any other order.
    bool any_order = false;
    /// The first are the states themselves.
    std::vector<Variable> variables;
    std::vector<Line> lines;

    friend bool operator==(const TableRule&, const TableRule&) = default;
};

/// The sums from `low` to `high`, both included.
struct SumSpan {
    std::int32_t low = 0;
    std::int32_t high = 0;

    friend bool operator==(const SumSpan&, const SumSpan&) = default;
};

/// The sums at which an empty cell is born and a live one stays. The spans are sorted and apart.
struct SumOutcomes {
    std::vector<SumSpan> births;
    std::vector<SumSpan> survivals;

    friend bool operator==(const SumOutcomes&, const SumOutcomes&) = default;
};

/// As `GenerationsRule`, but decided by a weighted sum over a wide neighbourhood.
struct RangeRule {
    int states = 0;
    int reach_x = 0;
    int reach_y = 0;
    /// In reading order, for every cell within reach, the centre included.
    std::vector<std::int16_t> weights;
    /// What each state counts, times the weight of its place. State 0 counts nothing.
    std::vector<std::uint8_t> state_weights;
    /// Whether the weights are mirrored top to bottom for cells whose x + y is odd.
    bool triangular = false;
    /// What acts on stored cells, from an even generation and from an odd one. They differ only
    /// under B0, as two_state.hpp explains.
    SumOutcomes from_even;
    SumOutcomes from_odd;

    int weight(int dx, int dy) const {
        return weights[((dy + reach_y) * ((2 * reach_x) + 1)) + dx + reach_x];
    }

    friend bool operator==(const RangeRule&, const RangeRule&) = default;
};

using RuleForm = std::variant<GenerationsRule, HistoryRule, TreeRule, TableRule, RangeRule>;

struct RuleDefinition {
    Rule::Family family = Rule::Family::table;
    std::string name;
    RuleForm form;
    /// One for each state.
    std::vector<std::uint32_t> colours{};
    /// May be fewer than the states.
    std::vector<std::string> state_names{};
    /// Empty unless the rule came from a rule file.
    std::string file_text{};
    /// As `Rule::has_b0`.
    bool stored_inverted = false;
    /// `Rule` works these out from the rest.
    RuleTraits traits{};
};

/// Null unless `rule` has that form.
template <class Form>
const Form* form_of(const Rule& rule) {
    const auto& definition = RuleAccess::definition(rule);
    return definition != nullptr ? std::get_if<Form>(&definition->form) : nullptr;
}

/// Throws `Error` unless the rule has that state.
void check_rule_state(const Rule& rule, int state);

/// Black for state 0, and then even steps from `first` to `last`.
std::vector<std::uint32_t> colour_gradient(int states, std::uint32_t first, std::uint32_t last);

constexpr std::uint32_t colour_red = 0xff0000;
constexpr std::uint32_t colour_yellow = 0xffff00;

} // namespace vivace::detail
