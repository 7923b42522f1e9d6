#include "analysis/census/tally.hpp"

#include <algorithm>
#include <utility>

#include "analysis/objects/names.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {

void CensusAccess::add(Census& census, Heading heading, const std::string& code,
                       const Finding& finding) {
    if (heading == Heading::object) {
        census.objects.push_back({code, {}, finding.count, finding.soups.front()});
    } else {
        (heading == Heading::growth ? census.growth : census.haul_counts_)[code] += finding.count;
    }
    auto& soups = (heading == Heading::haul ? census.haul_samples_ : census.samples)[code];
    for (const std::uint64_t number : finding.soups) {
        add_sample(soups, number, census.most_samples);
    }
}

std::map<std::string, Finding> CensusAccess::findings(const Census& census, Heading heading) {
    std::map<std::string, Finding> all;
    if (heading == Heading::object) {
        for (const Census::Object& object : census.objects) {
            all.try_emplace(object.apgcode, Finding{0, {object.first_soup}}).first->second.count +=
                object.count;
        }
    } else {
        for (const auto& [code, count] :
             heading == Heading::growth ? census.growth : census.haul_counts_) {
            all[code].count = count;
        }
    }
    const auto& samples = heading == Heading::haul ? census.haul_samples_ : census.samples;
    for (auto& [code, finding] : all) {
        if (const auto found = samples.find(code); found != samples.end()) {
            finding.soups = found->second;
        }
    }
    return all;
}

Census empty_census(int most_samples, int most_longest) {
    Census census;
    census.most_samples = most_samples;
    census.most_longest = most_longest;
    return census;
}

void add_sample(std::vector<std::uint64_t>& soups, std::uint64_t number, std::size_t most) {
    if (soups.size() < most || number < soups.back()) {
        const auto place = std::ranges::lower_bound(soups, number);
        if (place == soups.end() || *place != number) {
            soups.insert(place, number);
            soups.resize(std::min(soups.size(), most));
        }
    }
}

void add_lifespan(Census& census, Census::Lifespan lifespan) {
    const auto rank = [](Census::Lifespan one) { return std::pair(-one.settles_at, one.soup); };
    std::vector<Census::Lifespan>& longest = census.longest;
    longest.insert(std::ranges::lower_bound(longest, rank(lifespan), {}, rank), lifespan);
    longest.resize(std::min<std::size_t>(longest.size(), census.most_longest));
}

void add_census(Census& sum, const Census& more) {
    sum.soups += more.soups;
    sum.unsettled += more.unsettled;
    for (const std::uint64_t number : more.unsettled_soups) {
        add_sample(sum.unsettled_soups, number, most_unsettled_listed);
    }
    for (const Census::Lifespan lifespan : more.longest) {
        add_lifespan(sum, lifespan);
    }
    for (const Heading heading : all_headings) {
        for (const auto& [code, finding] : CensusAccess::findings(more, heading)) {
            CensusAccess::add(sum, heading, code, finding);
        }
    }
    if (sum.objects.size() > 2 * sum.samples.size()) {
        rank_objects(sum);
    }
}

void rank_objects(Census& census) {
    const std::map<std::string, Finding> all = CensusAccess::findings(census, Heading::object);
    census.objects.clear();
    for (const auto& [code, finding] : all) {
        census.objects.push_back({code, {}, finding.count, finding.soups.front()});
    }
    std::ranges::stable_sort(census.objects, std::greater(), &Census::Object::count);
}

void name_objects(Census& census, const Rule& rule) {
    const ShapeRule shape_rule(rule);
    for (Census::Object& object : census.objects) {
        object.name = common_name(shape_rule, object.apgcode);
        // After `x` or `ov_` comes `s` and the population, or `p` or `q` and the period.
        std::string_view code = object.apgcode;
        const bool is_spelled = code.starts_with('x');
        code.remove_prefix(std::min<std::size_t>(is_spelled ? 1 : 3, code.size()));
        using enum Identity::Kind;
        object.kind = scan::take_char(code, 's')   ? still_life
                      : scan::take_char(code, 'p') ? oscillator
                      : scan::take_char(code, 'q') ? spaceship
                                                   : unknown;
        object.period = object.kind == still_life
                            ? 1
                            : scan::to_int64(scan::take_while(code, scan::digit)).value_or(0);
        if (object.kind == spaceship && is_spelled) {
            const Point shift = object_of(shape_rule, object.apgcode).second.shift;
            object.speed = speed_of(object.period, shift.x, shift.y);
        }
    }
}

std::int64_t entry_to_longest(const Census& census) {
    const bool is_full =
        census.most_longest > 0 && std::ssize(census.longest) == census.most_longest;
    return is_full ? census.longest.back().settles_at : 0;
}

Census sum_of(std::initializer_list<const Census*> parts, int most_samples, int most_longest) {
    Census sum = empty_census(most_samples, most_longest);
    std::map<std::string_view, const Census::Object*> named;
    for (const Census* const part : parts) {
        add_census(sum, *part);
        for (const Census::Object& object : part->objects) {
            named.emplace(object.apgcode, &object);
        }
    }
    rank_objects(sum);
    for (Census::Object& object : sum.objects) {
        const Census::Object& known = *named.at(object.apgcode);
        object = {known.apgcode, known.name,   object.count, object.first_soup,
                  known.kind,    known.period, known.speed};
    }
    return sum;
}

} // namespace vivace::detail

namespace vivace {

bool Census::is_explosive() const {
    const auto labelled = [&](const char* label) {
        return growth.contains(label) ? growth.at(label) : 0;
    };
    return labelled("zz_EXPLOSIVE") + labelled("zz_QUADRATIC") >=
           std::max<std::uint64_t>((soups + 19) / 20, 1);
}

Census& Census::operator+=(const Census& other) {
    // A census of no soups, such as a new one, puts no limit on the lists.
    const Census& limits = soups == 0 ? other : *this;
    const Census& more_limits = other.soups == 0 ? limits : other;
    return *this = detail::sum_of({this, &other},
                                  std::min(limits.most_samples, more_limits.most_samples),
                                  std::min(limits.most_longest, more_limits.most_longest));
}

} // namespace vivace
