/// Turns a table's transitions, of which the first that matches wins, into a decision tree.
///
/// A *demand* is what a transition still asks of the cells not yet read, with its result. Reading a
/// cell turns the list of open demands into another list, and such lists are the summaries that
/// `build_rule_tree` makes nodes of. Equal demands are one, and a list ends at the first demand
/// that cannot fail, which keeps the lists few. A demand on neighbours in any order is the multiset
/// of their sets, so it is never written out 8! times.
#pragma once

#include <bitset>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/rule/forms.hpp"
#include "core/system/memory.hpp"

namespace vivace::detail {

using StateSet = std::bitset<most_states>;

/// Throws `Error` or `MemoryError`, within a few seconds, on a table that expands too far.
class TableMatcher {
public:
    using SetId = std::uint32_t;

    explicit TableMatcher(int states);

    SetId set_id(const StateSet& set);
    /// Adds a transition, after all earlier ones. `neighbours` may match in `any_order`.
    void add(SetId centre, std::vector<SetId> neighbours, bool any_order, int result);
    /// Cells that match nothing stay as they are. The centre is the first of `inputs`.
    TreeRule build(const std::vector<CellOffset>& inputs) &&;

private:
    using DemandId = std::uint32_t;
    using Ids = std::vector<std::uint32_t>;
    struct IdsHash {
        std::size_t operator()(const Ids& ids) const;
    };
    /// A cell in `set` leaves the demand `rest`.
    struct Step {
        SetId set = 0;
        DemandId rest = 0;
    };
    struct Demand {
        std::vector<Step> steps;
        int result = 0;
        bool cannot_fail = true;
        /// The last list that took it.
        std::uint64_t listed_in = 0;
    };

    DemandId demand_id(Ids sets, bool any_order, int result);
    Ids after_reading(const Ids& open, int state);
    void spend(std::uint64_t work, std::uint64_t bytes);

    int states_;
    Charge charge_;
    std::uint64_t work_ = 0;
    std::uint64_t bytes_ = 0;
    std::uint64_t lists_made_ = 0;
    std::vector<StateSet> sets_;
    std::unordered_map<StateSet, SetId> set_ids_;
    std::vector<Demand> demands_;
    std::unordered_map<Ids, DemandId, IdsHash> demand_ids_;
    Ids transitions_;
};

} // namespace vivace::detail
