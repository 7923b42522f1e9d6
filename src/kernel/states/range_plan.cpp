#include "kernel/states/range_plan.hpp"

#include <algorithm>

namespace vivace::detail {
namespace {

using RangeTerms = std::vector<RangePlan::Term>;

RangeTerms weight_differences(const RangeRule& rule, const std::vector<CellOffset>& directions,
                              bool mirrored) {
    constexpr int margin = 4;
    const int width = (2 * (rule.reach_x + margin)) + 1;
    const int height = (2 * (rule.reach_y + margin)) + 1;
    const int centre = width * height / 2;
    std::vector<std::int32_t> weights(static_cast<std::size_t>(width) * height);
    for (int dy = -rule.reach_y; dy <= rule.reach_y; ++dy) {
        for (int dx = -rule.reach_x; dx <= rule.reach_x; ++dx) {
            weights[centre + (dy * width) + dx] = rule.weight(dx, mirrored ? -dy : dy);
        }
    }
    for (const CellOffset direction : directions) {
        const std::size_t ahead = (direction.dy * width) + direction.dx;
        for (std::size_t at = 0; at + ahead < weights.size(); ++at) {
            weights[at] -= weights[at + ahead];
        }
    }
    RangeTerms terms;
    for (int at = 0; at < std::ssize(weights); ++at) {
        if (weights[at] != 0) {
            terms.push_back(
                {{(at % width) - (width / 2), (at / width) - (height / 2)}, weights[at]});
        }
    }
    return terms;
}

void choose_directions(RangePlan& plan, const RangeRule& rule) {
    constexpr CellOffset right{1, 0};
    constexpr CellOffset down{0, 1};
    constexpr CellOffset falling{1, 1};
    constexpr CellOffset rising{-1, 1};
    const std::vector<CellOffset> choices[] = {
        {right, down},          {falling, rising},          {down},
        {right, down, falling}, {right, falling, rising},   {right, down, falling, rising},
        {{2, 0}, {0, 2}},       {right, right, down, down}, {}};
    // Trying a choice takes a while at range 500, and none beats a square with its centre left out.
    constexpr std::size_t unbeatable_terms = 8;
    std::size_t least_cost = SIZE_MAX;
    for (const std::vector<CellOffset>& directions : choices) {
        RangeTerms terms = weight_differences(rule, directions, false);
        std::size_t cost = terms.size();
        for (const CellOffset direction : directions) {
            cost += direction.dy == 0 ? 5 : 2;
        }
        if (cost < least_cost) {
            least_cost = cost;
            plan.directions = directions;
            plan.terms = std::move(terms);
        }
        if (plan.terms.size() <= unbeatable_terms && rule.reach_x > 2) {
            break;
        }
    }
    if (rule.triangular) {
        plan.mirrored_terms = weight_differences(rule, plan.directions, true);
    }
}

std::vector<SumSpan> spans_within(const std::vector<SumSpan>& spans, SumSpan possible) {
    std::vector<SumSpan> cut;
    for (const SumSpan span : spans) {
        const SumSpan part{std::max(span.low, possible.low), std::min(span.high, possible.high)};
        if (part.low <= part.high) {
            cut.push_back(part);
        }
    }
    return cut;
}

} // namespace

std::ptrdiff_t RangePlan::stride(int width) const {
    // A total must not depend on another in the same vector, so a row is longer than one.
    constexpr std::ptrdiff_t lanes = 32;
    return std::max((width + (2 * reach.dx) + lanes - 1) / lanes, std::ptrdiff_t{2}) * lanes;
}

std::size_t RangePlan::scratch_bytes(int width, int height) const {
    const std::size_t rows = rows_above + height + (2 * reach.dy) + 1;
    return rows * stride(width) * (is_wide ? 4 : 2);
}

RangePlan plan_range_sums(const RangeRule& rule) {
    RangePlan plan;
    plan.states = rule.states;
    plan.reach = {rule.reach_x, rule.reach_y};
    for (int state = 1; state < rule.states; ++state) {
        if (state == 1 || rule.state_weights[state] != 0) {
            plan.counted.push_back({state, rule.state_weights[state]});
        }
    }
    choose_directions(plan, rule);

    const int heaviest = std::ranges::max(rule.state_weights);
    SumSpan possible;
    for (const int weight : rule.weights) {
        (weight < 0 ? possible.low : possible.high) += weight * heaviest;
    }
    plan.is_wide = possible.high - possible.low > 0xffff;
    for (const int odd : {0, 1}) {
        const SumOutcomes& sums = odd != 0 ? rule.from_odd : rule.from_even;
        plan.outcomes.at(odd) = {spans_within(sums.births, possible),
                                 spans_within(sums.survivals, possible)};
    }
    return plan;
}

} // namespace vivace::detail
