#include "core/rule/tree/matcher.hpp"

#include <algorithm>
#include <string_view>

#include <vivace/error.hpp>

#include "core/rule/tree/builder.hpp"
#include "core/work.hpp"

namespace vivace::detail {
namespace {

/// In steps of a few nanoseconds.
constexpr std::uint64_t most_table_work = 400'000'000;
constexpr std::uint64_t work_per_lookup = 100;
/// What a hash table and its vector take for an entry, besides the ids.
constexpr std::uint64_t bytes_per_lookup_entry = 128;

/// The set of every state.
constexpr TableMatcher::SetId any_state = 0;

} // namespace

std::size_t TableMatcher::IdsHash::operator()(const Ids& ids) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(std::uint32_t)});
}

TableMatcher::TableMatcher(int states) : states_(states) {
    set_id(~StateSet() >> (most_states - states));
}

void TableMatcher::spend(std::uint64_t work, std::uint64_t bytes) {
    constexpr std::uint64_t work_between_checks = 1'000'000;
    if ((work_ % work_between_checks) + work >= work_between_checks) {
        check_limits();
    }
    work_ += work;
    bytes_ += bytes;
    charge_.cover(bytes_, "its table");
    if (work_ > most_table_work) {
        throw Error("its table expands to too many cases; use fewer variables twice in one line, "
                    "or write it as a @TREE");
    }
}

TableMatcher::SetId TableMatcher::set_id(const StateSet& set) {
    const auto [found, is_new] = set_ids_.try_emplace(set, sets_.size());
    if (is_new) {
        sets_.push_back(set);
        spend(work_per_lookup, bytes_per_lookup_entry);
    }
    return found->second;
}

TableMatcher::DemandId TableMatcher::demand_id(Ids sets, bool any_order, int result) {
    spend(work_per_lookup, 0);
    Ids key = sets;
    key.push_back((2 * result) + (any_order ? 1 : 0));
    if (const auto found = demand_ids_.find(key); found != demand_ids_.end()) {
        return found->second;
    }
    Demand demand{{}, result, std::ranges::count(sets, any_state) == std::ssize(sets)};
    for (std::size_t taken = 0; taken < sets.size() && (any_order || taken == 0); ++taken) {
        if (taken == 0 || sets[taken] != sets[taken - 1]) {
            Ids rest = sets;
            rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(taken));
            demand.steps.push_back({sets[taken], demand_id(std::move(rest), any_order, result)});
        }
    }
    spend(2 * work_per_lookup, 2 * bytes_per_lookup_entry);
    demands_.push_back(std::move(demand));
    return demand_ids_[std::move(key)] = demands_.size() - 1;
}

void TableMatcher::add(SetId centre, std::vector<SetId> neighbours, bool any_order, int result) {
    if (any_order) {
        std::ranges::sort(neighbours);
    }
    const DemandId rest = demand_id(std::move(neighbours), any_order, result);
    spend(work_per_lookup, bytes_per_lookup_entry);
    transitions_.push_back(demands_.size());
    demands_.push_back(
        {{{centre, rest}}, result, centre == any_state && demands_[rest].cannot_fail});
}

TableMatcher::Ids TableMatcher::after_reading(const Ids& open, int state) {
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
    spend(work_per_lookup + open.size() + (4 * left.size()), 0);
    return left;
}

TreeRule TableMatcher::build(const std::vector<CellOffset>& inputs) && {
    for (int state = 0; state < states_; ++state) {
        add(set_id(StateSet().set(state)), Ids(inputs.size() - 1, any_state), false, state);
    }
    std::unordered_map<Ids, std::uint64_t, IdsHash> list_ids;
    std::vector<const Ids*> lists = {&transitions_};
    const auto fold = [&](int input, std::uint64_t list, int state) -> std::uint64_t {
        Ids left = after_reading(*lists[list], state);
        if (input + 1 == std::ssize(inputs)) {
            return demands_[left.front()].result;
        }
        const auto [found, is_new] = list_ids.try_emplace(std::move(left), lists.size());
        if (is_new) {
            lists.push_back(&found->first);
            spend(work_per_lookup, (2 * bytes_per_lookup_entry) +
                                       (found->first.capacity() * sizeof(DemandId)) +
                                       bytes_per_tree_node(states_));
        }
        return found->second;
    };
    return build_rule_tree(states_, inputs, fold);
}

} // namespace vivace::detail
