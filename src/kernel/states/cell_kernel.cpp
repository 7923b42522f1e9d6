#include "kernel/states/cell_kernel.hpp"

#include <utility>

#include <vivace/error.hpp>

#include "kernel/states/table_lookup.hpp"

namespace vivace::detail {
namespace {

LiveTable make_live_table(const Transition& live, int states) {
    LiveTable table{.states = states};
    for (unsigned index = 0; index < neighbourhood_count; ++index) {
        const unsigned above = index >> 6U;
        const unsigned own = (index >> 3U) & 7U;
        std::uint8_t& byte = table.bytes[(own >> 2U) + (2 * (own & 1U))][above + (4 * (own & 2U))];
        byte |= live[index] ? 1U << (index & 7U) : 0;
    }
    return table;
}

StagedTree make_staged_tree(const TreeRule& tree) {
    // A pattern visits few entries, so the limit is the time to fill them and not the cache.
    constexpr std::size_t most_entries = std::size_t{1} << 18U;
    constexpr std::size_t most_per_node = std::size_t{1} << 16U;
    const auto states = static_cast<std::size_t>(tree.states);
    StagedTree staged{tree.states, {}, {}};
    for (std::size_t input = 0; input < tree.inputs.size();) {
        TreeStage stage{{tree.inputs[input]}, tree.levels[input]};
        std::size_t per_node = states;
        for (++input; input < tree.inputs.size() && stage.next.size() * states <= most_entries &&
                      per_node * states <= most_per_node;
             ++input) {
            const std::vector<std::uint32_t>& level = tree.levels[input];
            std::vector<std::uint32_t> longer;
            longer.reserve(stage.next.size() * states);
            for (const std::size_t node : stage.next) {
                longer.insert(longer.end(), &level[node * states], &level[node * states] + states);
            }
            stage.inputs.push_back(tree.inputs[input]);
            stage.next = std::move(longer);
            per_node *= states;
        }
        if (!staged.stages.empty()) {
            for (std::uint32_t& node : staged.stages.back().next) {
                node *= per_node;
            }
        }
        staged.stages.push_back(std::move(stage));
    }
    const std::vector<std::uint32_t> last = std::exchange(staged.stages.back().next, {});
    staged.results.assign(last.begin(), last.end());
    return staged;
}

} // namespace

CellKernel::CellKernel(const Rule& rule) {
    if (const auto* generations = form_of<GenerationsRule>(rule)) {
        form_ = make_live_table(generations->live, generations->states);
    } else if (const auto* history = form_of<HistoryRule>(rule)) {
        LiveTable table = make_live_table(history->live, HistoryRule::states);
        table.is_history = true;
        table.neighbours = history->neighbours;
        form_ = table;
    } else if (const auto* tree = form_of<TreeRule>(rule)) {
        form_ = make_staged_tree(*tree);
    } else if (const auto* lines = form_of<TableRule>(rule)) {
        form_ = std::make_shared<const TableLookup>(*lines);
    } else if (const auto* range = form_of<RangeRule>(rule)) {
        form_ = plan_range_sums(*range);
        reach_ = {range->reach_x, range->reach_y};
    } else {
        throw Error("a Life-like rule runs on bits, not on bytes");
    }
}

int CellKernel::cost_per_cell() const {
    if (const auto* plan = std::get_if<RangePlan>(&form_)) {
        return 2 + static_cast<int>(plan->terms.size() / 4);
    }
    if (std::holds_alternative<LiveTable>(form_)) {
        return 1;
    }
    return std::holds_alternative<StagedTree>(form_) ? 6 : 50;
}

std::size_t CellKernel::scratch_bytes(int width, int height) const {
    const auto* plan = std::get_if<RangePlan>(&form_);
    return plan != nullptr ? plan->scratch_bytes(width, height) : 0;
}

void CellKernel::step(const CellPatch& patch, void* scratch) const {
    if (const auto* table = std::get_if<LiveTable>(&form_)) {
        step_cells(*table, patch);
    } else if (const auto* tree = std::get_if<StagedTree>(&form_)) {
        step_cells(*tree, patch);
    } else if (const auto* lookup = std::get_if<std::shared_ptr<const TableLookup>>(&form_)) {
        (*lookup)->step(patch);
    } else {
        step_cells(std::get<RangePlan>(form_), patch, scratch);
    }
}

} // namespace vivace::detail
