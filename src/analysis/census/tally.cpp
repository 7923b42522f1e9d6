#include "analysis/census/tally.hpp"

#include <iterator>
#include <utility>

#include "analysis/objects/names.hpp"

namespace vivace::detail {
namespace {

template <class Item>
void cut_to(std::vector<Item>& list, std::size_t most) {
    list.resize(std::min(list.size(), most));
}

void add_finding(Census::Finding& sum, const Census::Finding& more, std::size_t most_samples) {
    std::vector<std::uint64_t> soups;
    std::ranges::set_union(sum.soups, more.soups, std::back_inserter(soups));
    cut_to(soups, most_samples);
    sum = {sum.count + more.count, std::move(soups)};
}

} // namespace

Tally::Tally(const Census& census)
    : most_samples(census.most_samples), most_longest(census.most_longest), soups(census.soups),
      unsettled{census.unsettled, census.unsettled_soups}, haul_only(census.haul_only),
      longest(census.longest) {
    const auto samples_of = [&](const std::string& code,
                                const std::vector<std::uint64_t>& otherwise) {
        const auto found = census.samples.find(code);
        return found == census.samples.end() ? otherwise : found->second;
    };
    for (const Census::Object& object : census.objects) {
        objects[object.apgcode] = {object.count, samples_of(object.apgcode, {object.first_soup})};
    }
    for (const auto& [label, count] : census.growth) {
        growth[label] = {count, samples_of(label, {})};
    }
}

void Tally::add(const Tally& other) {
    soups += other.soups;
    add_finding(unsettled, other.unsettled, most_unsettled_listed);
    add_findings(objects, other.objects, most_samples);
    add_findings(growth, other.growth, most_samples);
    add_findings(haul_only, other.haul_only, most_samples);
    for (const Census::Lifespan lifespan : other.longest) {
        add(lifespan);
    }
}

void Tally::add(Census::Lifespan lifespan) {
    const auto rank = [](Census::Lifespan one) { return std::pair(-one.settles_at, one.soup); };
    longest.insert(std::ranges::lower_bound(longest, rank(lifespan), {}, rank), lifespan);
    cut_to(longest, most_longest);
}

Census Tally::to_census() const {
    Census census{.soups = soups,
                  .unsettled = unsettled.count,
                  .unsettled_soups = unsettled.soups,
                  .longest = longest,
                  .haul_only = haul_only,
                  .most_samples = most_samples,
                  .most_longest = most_longest};
    for (const auto& [apgcode, finding] : objects) {
        census.objects.push_back({apgcode, {}, finding.count, finding.soups.front()});
        census.samples[apgcode] = finding.soups;
    }
    std::ranges::stable_sort(census.objects, std::greater(), &Census::Object::count);
    for (const auto& [label, finding] : growth) {
        census.growth[label] = finding.count;
        census.samples[label] = finding.soups;
    }
    return census;
}

void add_findings(Tally::Findings& sum, const Tally::Findings& more, std::size_t most_samples) {
    for (const auto& [code, finding] : more) {
        add_finding(sum[code], finding, most_samples);
    }
}

std::int64_t entry_to_longest(const std::vector<Census::Lifespan>& longest, int most) {
    return most > 0 && std::ssize(longest) >= most ? longest[most - 1].settles_at : 0;
}

Census with_limits(Census census, int most_samples, int most_longest) {
    census.most_samples = std::min(census.most_samples, most_samples);
    census.most_longest = std::min(census.most_longest, most_longest);
    for (auto& [code, soups] : census.samples) {
        cut_to(soups, census.most_samples);
    }
    for (auto& [code, finding] : census.haul_only) {
        cut_to(finding.soups, census.most_samples);
    }
    cut_to(census.longest, census.most_longest);
    return census;
}

void name_objects(Census& census, const Rule& rule) {
    const ShapeRule shape_rule(rule);
    for (Census::Object& object : census.objects) {
        object.name = common_name(shape_rule, object.apgcode);
    }
}

} // namespace vivace::detail

namespace vivace {

Census& Census::operator+=(const Census& other) {
    // A census of no soups, such as a new one, puts no limit on the lists.
    const Census& limits = soups == 0 ? other : *this;
    const Census& more_limits = other.soups == 0 ? limits : other;
    detail::Tally sum(std::min(limits.most_samples, more_limits.most_samples),
                      std::min(limits.most_longest, more_limits.most_longest));
    std::map<std::string, std::string> names;
    for (const Census* const side : {static_cast<const Census*>(this), &other}) {
        sum.add(detail::Tally(*side));
        for (const Object& object : side->objects) {
            if (!object.name.empty()) {
                names.emplace(object.apgcode, object.name);
            }
        }
    }
    *this = sum.to_census();
    for (Object& object : objects) {
        if (const auto found = names.find(object.apgcode); found != names.end()) {
            object.name = found->second;
        }
    }
    return *this;
}

} // namespace vivace
