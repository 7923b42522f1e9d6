/// Turns a table's transitions, of which the first that matches wins, into a decision tree.
///
/// A *demand* is what a transition still asks of the cells not yet read, with its result. Reading a
/// cell turns the list of open demands into another list, and such lists are the summaries that
/// `build_rule_tree` makes nodes of. Equal demands are one, and a list ends at the first demand
/// that cannot fail, which keeps the lists few. A demand on neighbours in any order is the multiset
/// of their sets, so it is never written out 8! times.

#include <algorithm>
#include <exception>
#include <unordered_map>

#include <vivace/error.hpp>

#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/table.hpp"
#include "core/system/memory.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// In steps of a few nanoseconds.
constexpr std::uint64_t work_for_any_table = 20'000'000;
constexpr std::uint64_t work_per_line = 10'000;
constexpr std::uint64_t most_table_work = 400'000'000;
constexpr std::uint64_t work_per_lookup = 100;

/// The set of every state.
constexpr std::uint32_t any_state = 0;

struct TreeTooLarge : std::exception {};

/// Throws `TreeTooLarge` or `MemoryError`.
class TableMatcher {
public:
    explicit TableMatcher(const TableRule& table);

    TreeRule build() &&;

private:
    using SetId = std::uint32_t;
    using DemandId = std::uint32_t;
    using Ids = std::vector<std::uint32_t>;
    /// A cell in `set` leaves the demand `rest`.
    struct Step {
        SetId set = 0;
        DemandId rest = 0;
    };
    struct Demand { // NOLINT(bugprone-exception-escape): a move between budgets allocates
        ChargedVector<Step> steps;
        int result = 0;
        bool cannot_fail = true;
        /// The last list that took it.
        std::uint64_t listed_in = 0;
    };

    SetId set_id(const StateSet& set);
    /// Adds a transition, after all earlier ones.
    void add(SetId centre, Ids neighbours, bool any_order, int result);
    /// Adds one for each image, and each value of the bound variables after the first `done`.
    void add_line(const TableRule::Line& line, const Ids& entries, std::size_t done);
    DemandId demand_id(Ids sets, bool any_order, int result);
    Ids after_reading(DistinctLists::List open, int state);
    void spend(std::uint64_t work);

    const TableRule& table_;
    std::uint64_t most_work_;
    std::vector<SetId> set_of_variable_;
    std::uint64_t work_ = 0;
    std::uint64_t lists_made_ = 0;
    std::vector<StateSet> sets_;
    std::unordered_map<StateSet, SetId> set_ids_;
    /// By number, what tells each demand from the others.
    DistinctLists demand_keys_;
    ChargedVector<Demand> demands_;
    ChargedVector<DemandId> transitions_;
};

TableMatcher::TableMatcher(const TableRule& table)
    : table_(table),
      most_work_(std::min<std::uint64_t>(work_for_any_table + (work_per_line * table.lines.size()),
                                         most_table_work)),
      set_of_variable_(table.variables.size()) {
    set_id(~StateSet() >> (most_states - table.states));
    std::ranges::transform(table.variables, set_of_variable_.begin(),
                           [&](const TableRule::Variable& each) { return set_id(each.set); });
}

void TableMatcher::spend(std::uint64_t work) {
    constexpr std::uint64_t work_between_checks = 1'000'000;
    if ((work_ % work_between_checks) + work >= work_between_checks) {
        check_limits();
    }
    work_ += work;
    if (work_ > most_work_) {
        throw TreeTooLarge();
    }
}

TableMatcher::SetId TableMatcher::set_id(const StateSet& set) {
    const auto [found, is_new] = set_ids_.try_emplace(set, sets_.size());
    if (is_new) {
        sets_.push_back(set);
        spend(work_per_lookup);
    }
    return found->second;
}

TableMatcher::DemandId TableMatcher::demand_id(Ids sets, bool any_order, int result) {
    spend(work_per_lookup);
    sets.push_back((2 * result) + (any_order ? 1 : 0));
    const DemandId id = demand_keys_.number(sets);
    if (id < demands_.size()) {
        return id;
    }
    sets.pop_back();
    demands_.emplace_back(); // Its place, before those of the demands that it leaves.
    Demand demand{{}, result, std::ranges::count(sets, any_state) == std::ssize(sets)};
    for (std::size_t taken = 0; taken < sets.size() && (any_order || taken == 0); ++taken) {
        if (taken == 0 || sets[taken] != sets[taken - 1]) {
            Ids rest = sets;
            rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(taken));
            demand.steps.push_back({sets[taken], demand_id(std::move(rest), any_order, result)});
        }
    }
    spend(2 * work_per_lookup);
    demands_[id] = std::move(demand);
    return id;
}

void TableMatcher::add(SetId centre, Ids neighbours, bool any_order, int result) {
    if (any_order) {
        std::ranges::sort(neighbours);
    }
    const DemandId rest = demand_id(std::move(neighbours), any_order, result);
    spend(work_per_lookup);
    constexpr std::uint32_t whole_transition = 2 * most_states;
    transitions_.push_back(demand_keys_.number(Ids{centre, rest, whole_transition}));
    if (transitions_.back() == demands_.size()) {
        demands_.push_back(
            {{{centre, rest}}, result, centre == any_state && demands_[rest].cannot_fail});
    }
}

void TableMatcher::add_line(const TableRule::Line& line, const Ids& entries, std::size_t done) {
    if (done < line.bound.size()) {
        for (const std::uint32_t value : table_.variables[line.bound[done]].values) {
            Ids narrowed = entries;
            std::ranges::replace(narrowed, line.bound[done], value);
            add_line(line, narrowed, done + 1);
        }
        return;
    }
    for (const std::vector<int>& image : table_.images) {
        Ids neighbours(image.size() - 1);
        std::ranges::transform(image.begin() + 1, image.end(), neighbours.begin(),
                               [&](int entry) { return set_of_variable_[entries[entry]]; });
        add(set_of_variable_[entries.front()], std::move(neighbours), table_.any_order,
            table_.variables[entries.back()].values.front());
    }
}

TableMatcher::Ids TableMatcher::after_reading(DistinctLists::List open, int state) {
    Ids left;
    ++lists_made_;
    for (const DemandId id : open) {
        for (const Step& step : demands_[id].steps) {
            if (sets_[step.set][state] && demands_[step.rest].listed_in != lists_made_) {
                demands_[step.rest].listed_in = lists_made_;
                left.push_back(step.rest);
            }
        }
        if (!left.empty() && demands_[left.back()].cannot_fail) {
            break;
        }
    }
    const auto result_of = [&](DemandId id) { return demands_[id].result; };
    // The last demand cannot fail, so those just before it with the same result add nothing.
    while (left.size() > 1 && result_of(left.end()[-2]) == result_of(left.back())) {
        left.erase(left.end() - 2);
    }
    // Among neighbouring demands with one result, the order does not matter.
    for (auto run = left.begin(); run != left.end();) {
        const int result = result_of(*run);
        const auto end =
            std::find_if(run, left.end(), [&](DemandId id) { return result_of(id) != result; });
        std::sort(run, end);
        run = end;
    }
    spend(work_per_lookup + open.size() + (4 * left.size()));
    return left;
}

TreeRule TableMatcher::build() && {
    const std::vector<CellOffset>& inputs = table_.inputs;
    for (const TableRule::Line& line : table_.lines) {
        add_line(line, line.entries, 0);
    }
    for (int state = 0; state < table_.states; ++state) {
        add(set_of_variable_[state], Ids(inputs.size() - 1, any_state), false, state);
    }
    DistinctLists lists;
    lists.number(transitions_);
    const auto fold = [&](int input, std::uint64_t list, int state) -> std::uint64_t {
        const Ids left = after_reading(lists[list], state);
        return input + 1 == std::ssize(inputs) ? demands_[left.front()].result : lists.number(left);
    };
    return build_rule_tree(table_.states, inputs, fold);
}

} // namespace

std::optional<TreeRule> compile_table(const TableRule& table) {
    try {
        return TableMatcher(table).build();
    } catch (const TreeTooLarge&) {
        return std::nullopt;
    } catch (const MemoryError&) {
        return std::nullopt;
    }
}

} // namespace vivace::detail
