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
    }
    if (rule.triangular) {
        plan.mirrored_terms = weight_differences(rule, plan.directions, true);
    }
}

bool is_plain_square(const RangeRule& rule) {
    const auto ones = std::ranges::count(rule.weights, 1);
    return ones == std::ssize(rule.weights) - (rule.weight(0, 0) == 1 ? 0 : 1) &&
           rule.state_weights[1] == 1 &&
           std::ranges::count(rule.state_weights, 0) == rule.states - 1;
}

/// Sums come out `surplus` too high, and lie within `possible`.
void add_tests(std::vector<RangePlan::Test>& tests, int state, const std::vector<SumSpan>& spans,
               int surplus, SumSpan possible, bool is_wide) {
    const std::int64_t lowest = is_wide ? INT32_MIN : INT16_MIN;
    for (const SumSpan span : spans) {
        const int low = std::max(span.low, possible.low);
        const int high = std::min(span.high, possible.high);
        if (low <= high) {
            tests.push_back({state, static_cast<std::int32_t>(lowest - low - surplus),
                             static_cast<std::int32_t>(lowest + high - low)});
        }
    }
}

} // namespace

std::ptrdiff_t RangePlan::stride(int width) const {
    // A total must not depend on another in the same vector, so a row is longer than one.
    constexpr std::ptrdiff_t lanes = 32;
    return std::max((width + (2 * reach.dx) + lanes - 1) / lanes, std::ptrdiff_t{2}) * lanes;
}

std::size_t RangePlan::scratch_bytes(int width, int height) const {
    const std::size_t rows = rows_above + rows_of_totals(height) + 1;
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
    plan.is_square = is_plain_square(rule);
    if (!plan.is_square) {
        choose_directions(plan, rule);
    }

    const int heaviest = std::ranges::max(rule.state_weights);
    SumSpan possible;
    for (const int weight : rule.weights) {
        (weight < 0 ? possible.low : possible.high) += weight * heaviest;
    }
    plan.is_wide = possible.high - possible.low > 0xffff;
    for (const int odd : {0, 1}) {
        const SumOutcomes& sums = odd != 0 ? rule.from_odd : rule.from_even;
        add_tests(plan.tests.at(odd), 0, sums.births, 0, possible, plan.is_wide);
        add_tests(plan.tests.at(odd), 1, sums.survivals, plan.is_square ? 1 - rule.weight(0, 0) : 0,
                  possible, plan.is_wide);
        plan.tests.at(odd).resize(std::max<std::size_t>(plan.tests.at(odd).size(), 2),
                                  {.state = -1});
    }
    return plan;
}

} // namespace vivace::detail
