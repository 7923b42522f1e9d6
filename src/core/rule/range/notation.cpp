#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/life_like.hpp"
#include "core/rule/range/range.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr int longest_range = 500;
/// Beyond every sum, on either side.
constexpr std::int32_t endless_sum = 1 << 30;

/// A rule as it is written.
struct RangeSpelling {
    int range = 0;
    int states = 2;
    bool is_hrot = false;
    bool middle = false;
    SumOutcomes sums{};
    std::string neighbourhood = "M";
};

/// Steps through a rule in upper case.
class RangeText {
public:
    explicit RangeText(std::string_view text) : rest_(text) {}

    std::string_view& rest() { return rest_; }
    bool take(std::string_view word) {
        return rest_.starts_with(word) && !scan::take(rest_, word.size()).empty();
    }
    void expect(std::string_view word) {
        if (!take(word)) {
            refuse(fmt::format("'{}'", word));
        }
    }
    int number() {
        const std::string_view digits = scan::take_while(rest_, scan::digit);
        if (digits.empty()) {
            refuse("a number");
        }
        return static_cast<int>(
            std::min<std::int64_t>(scan::to_int64(digits).value_or(endless_sum), endless_sum));
    }
    SumSpan span(std::string_view between) {
        const int low = number();
        expect(between);
        return {low, number()};
    }
    /// `2,5-7`, which may be empty.
    std::vector<SumSpan> list() {
        std::vector<SumSpan> spans;
        while (scan::digit(scan::first(rest_))) {
            const int low = number();
            spans.push_back({low, take("-") || take("..") ? number() : low});
            if (rest_.size() > 1 && scan::digit(rest_[1])) {
                expect(",");
            }
        }
        return spans;
    }
    [[noreturn]] void refuse(std::string_view wanted) const {
        throw Error(fmt::format("{} should come {}; write it like R5,C0,M1,S34..58,B34..45,NM or "
                                "R5,C0,S33-57,B34-45",
                                wanted,
                                rest_.empty() ? "at its end" : "before " + quoted_excerpt(rest_)));
    }

private:
    std::string_view rest_;
};

void read_golly_fields(RangeText& text, RangeSpelling& rule) {
    text.expect(",C");
    rule.states = std::max(text.number(), 2);
    rule.is_hrot = !text.take(",M");
    if (!rule.is_hrot) {
        rule.middle = text.take("1");
        if (!rule.middle && !text.take("0")) {
            text.refuse("0 or 1");
        }
    }
    text.expect(",S");
    rule.sums.survivals = rule.is_hrot ? text.list() : std::vector{text.span("..")};
    text.expect(",B");
    rule.sums.births = rule.is_hrot ? text.list() : std::vector{text.span("..")};
    if (text.take(",N")) {
        rule.neighbourhood = scan::take(text.rest(), scan::npos);
    } else if (text.take(",P")) {
        refuse_lifeviewer_family("a probabilistic");
    }
}

/// lifelib's set of counts: a number in hex whose lowest bit stands for 1.
std::vector<SumSpan> read_count_bits(RangeText& text, int range) {
    std::vector<SumSpan> spans;
    for (int place = range * (range + 1); place > 0; --place) {
        const std::size_t digit =
            std::string_view("0123456789ABCDEF").find(scan::first(text.rest()));
        if (digit == scan::npos) {
            text.refuse("a hex digit");
        }
        scan::take(text.rest(), 1);
        for (int bit = 0; bit < 4; ++bit) {
            if (const int count = (4 * place) - 3 + bit; ((digit >> bit) & 1U) != 0) {
                spans.push_back({count, count});
            }
        }
    }
    return spans;
}

void read_lifelib_fields(RangeText& text, RangeSpelling& rule) {
    rule.is_hrot = !scan::has(text.rest(), 'T');
    rule.middle = !rule.is_hrot;
    const auto read_side = [&] {
        return rule.is_hrot ? read_count_bits(text, rule.range) : std::vector{text.span("T")};
    };
    rule.sums.births = read_side();
    text.expect("S");
    rule.sums.survivals = read_side();
    if (rule.is_hrot && text.take("Z")) {
        rule.sums.survivals.push_back({0, 0});
    }
}

RangeSpelling read_range_spelling(RangeText text) {
    RangeSpelling rule;
    if (text.take("G")) {
        rule.states = std::max(text.number(), 2);
    }
    const bool is_evans = !text.take("R");
    rule.range = text.number();
    if (rule.range < 1 || rule.range > longest_range) {
        throw Error(fmt::format("the range runs from 1 to {}", longest_range));
    }
    if (is_evans) {
        rule.middle = true;
        for (std::vector<SumSpan>* side : {&rule.sums.births, &rule.sums.survivals}) {
            text.expect(",");
            side->push_back(text.span(","));
        }
    } else if (text.take("B")) {
        read_lifelib_fields(text, rule);
    } else {
        read_golly_fields(text, rule);
    }
    if (!text.rest().empty()) {
        text.refuse("the end");
    }
    if (rule.states > most_states) {
        throw Error(fmt::format("it may have at most {} states", most_states));
    }
    return rule;
}

void check_and_merge(std::vector<SumSpan>& spans, std::int64_t highest) {
    std::ranges::sort(spans, {}, &SumSpan::low);
    std::vector<SumSpan> merged;
    for (const SumSpan& span : spans) {
        if (span.low > span.high) {
            throw Error(fmt::format("the counts {} to {} run backwards", span.low, span.high));
        }
        if (span.high > highest) {
            throw Error(fmt::format("counts run from 0 to {} in its neighbourhood, not {}", highest,
                                    span.high));
        }
        if (!merged.empty() && span.low <= merged.back().high + 1) {
            merged.back().high = std::max(merged.back().high, span.high);
        } else {
            merged.push_back(span);
        }
    }
    spans = std::move(merged);
}

std::string write_range_spelling(const RangeSpelling& rule) {
    const auto write = [&](const std::vector<SumSpan>& spans) {
        std::string text;
        for (const SumSpan& span : spans) {
            text += fmt::format("{}{}", text.empty() ? "" : ",", span.low);
            if (!rule.is_hrot || span.high != span.low) {
                text += fmt::format("{}{}", rule.is_hrot ? "-" : "..", span.high);
            }
        }
        return text;
    };
    return fmt::format("R{},C{}{},S{},B{}{}", rule.range, rule.states == 2 ? 0 : rule.states,
                       rule.is_hrot ? "" : fmt::format(",M{:d}", rule.middle),
                       write(rule.sums.survivals), write(rule.sums.births),
                       rule.is_hrot && rule.neighbourhood == "M" ? "" : ",N" + rule.neighbourhood);
}

bool has_sum(const std::vector<SumSpan>& spans, std::int32_t sum) {
    return std::ranges::any_of(spans,
                               [&](SumSpan span) { return span.low <= sum && sum <= span.high; });
}

/// The outcomes for cells that are stored inverted before the step: a sum s reads `total` - s.
SumOutcomes from_inverted(const SumOutcomes& sums, std::int32_t total) {
    const auto reflect = [&](const std::vector<SumSpan>& spans) {
        std::vector<SumSpan> reflected;
        for (const SumSpan& span : spans) {
            reflected.insert(reflected.begin(), {total - span.high, total - span.low});
        }
        return reflected;
    };
    return {reflect(sums.survivals), reflect(sums.births)};
}

/// The outcomes for cells that are stored inverted after the step.
SumOutcomes to_inverted(const SumOutcomes& sums) {
    const auto complement = [](const std::vector<SumSpan>& spans) {
        std::vector<SumSpan> gaps = {{-endless_sum, endless_sum}};
        for (const SumSpan& span : spans) {
            gaps.back().high = span.low - 1;
            gaps.push_back({span.high + 1, endless_sum});
        }
        return gaps;
    };
    return {complement(sums.births), complement(sums.survivals)};
}

GenerationsRule as_generations_rule(const RangeRule& rule) {
    GenerationsRule lowered{{}, rule.states};
    for (unsigned index = 0; index < neighbourhood_count; ++index) {
        int sum = 0;
        for (unsigned cell = 0; cell < 9; ++cell) {
            sum +=
                ((index >> (8 - cell)) & 1U) != 0 ? rule.weights[cell] * rule.state_weights[1] : 0;
        }
        const SumOutcomes& sums = rule.from_even;
        lowered.live[index] =
            has_sum((index & centre_bit) != 0 ? sums.survivals : sums.births, sum);
    }
    return lowered;
}

bool starts_like_range_rule(std::string_view text) {
    if (scan::digit(scan::first(text))) {
        return std::ranges::count(text, ',') == 4;
    }
    if (scan::take_char(text, 'G')) {
        scan::take_while(text, scan::digit);
    }
    return scan::take_char(text, 'R') && scan::digit(scan::first(text));
}

} // namespace

std::optional<RuleDefinition> read_range_rule(std::string_view text) {
    std::string upper(text);
    std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
    if (!starts_like_range_rule(upper)) {
        return std::nullopt;
    }
    RangeSpelling spelling = read_range_spelling(RangeText(upper));
    RangeRule rule = read_range_neighbourhood(spelling.neighbourhood, spelling.range,
                                              spelling.states, spelling.middle);
    std::int64_t highest = 0;
    for (const int weight : rule.weights) {
        highest += std::max(weight, 0);
    }
    highest *= std::ranges::max(rule.state_weights);
    SumOutcomes& sums = spelling.sums;
    check_and_merge(sums.births, highest);
    check_and_merge(sums.survivals, highest);

    rule.from_even = rule.from_odd = sums;
    const bool has_b0 = has_sum(sums.births, 0);
    const bool inverted = has_b0 && rule.states == 2;
    if (inverted) {
        const int total =
            std::reduce(rule.weights.begin(), rule.weights.end(), 0) * rule.state_weights[1];
        const bool stays_alive = has_sum(sums.survivals, total);
        const SumOutcomes from_alive = from_inverted(sums, total);
        rule.from_even = to_inverted(stays_alive ? from_alive : sums);
        rule.from_odd = stays_alive ? rule.from_even : from_alive;
    }
    const bool is_generations =
        rule.reach_x == 1 && !rule.triangular && !has_b0 &&
        std::all_of(rule.state_weights.begin() + 2, rule.state_weights.end(), std::logical_not());
    return RuleDefinition{.family = Rule::Family::larger_than_life,
                          .name = write_range_spelling(spelling),
                          .form = is_generations ? RuleForm(as_generations_rule(rule))
                                                 : RuleForm(std::move(rule)),
                          .colours = colour_gradient(spelling.states, colour_yellow, colour_red),
                          .stored_inverted = inverted};
}

} // namespace vivace::detail
