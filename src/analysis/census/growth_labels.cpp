#include "analysis/census/growth_labels.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "analysis/census/plane_run.hpp"
#include "analysis/identify/growth.hpp"
#include "analysis/soup/hashes.hpp"
#include "core/rule/two_state.hpp"

namespace vivace::detail {
namespace {

using Populations = std::span<const std::int64_t>;

/// Cells this close together count as the work of one part.
constexpr std::int64_t group_reach = 24;
/// How many parts of a soup are run alone. Eightfold symmetry makes eight of everything.
constexpr std::size_t most_groups = 24;

/// Nothing if `group` does not grow.
std::optional<std::string> growth_label(const ShapeRule& shape_rule, const Shape& group) {
    // The last length leaves room for Catagolue's longest period, 4,800, three times.
    constexpr std::array<std::size_t, 3> lengths = {4096, 8192, 19'200};
    // Other rules run on a slower engine.
    const int thrift = TwoStateRule::takes(shape_rule.rule()) ? 1 : 4;
    const std::int64_t most_work = (std::int64_t{1} << 26) / thrift / thrift / thrift;
    constexpr std::size_t shortest = 64;

    PlaneRun plane(shape_rule, group);
    std::vector<std::int64_t> populations;
    double slope = 0;
    std::int64_t work = 0;
    for (const std::size_t full_length : lengths) {
        const std::size_t length = full_length / thrift;
        while (populations.size() < (work < most_work ? length : shortest)) {
            populations.push_back(plane.population());
            work += populations.back();
            plane.advance(1);
        }
        if (auto label = linear_label(Populations(populations).subspan(populations.size() / 4))) {
            return label;
        }
        slope = slope_of(populations, 0);
        if (full_length == lengths[1] && populations.size() == length) {
            continue; // That look was only for a period.
        }
        if (slope < 1.05) {
            return std::nullopt;
        }
        // So early, the cells that it began with still flatten the slope.
        if (populations.size() < length ||
            slope_of(populations, std::ranges::min(populations)) < 1.65) {
            break;
        }
    }
    return slope < 1.15 ? std::nullopt : std::optional(slope_label(slope));
}

} // namespace

std::optional<std::string> linear_label(Populations populations) {
    const std::size_t third = populations.size() / 3;
    const auto rise = [&](std::size_t from, std::size_t lag) {
        return populations[from + lag] - populations[from];
    };
    const auto repeats = [&](std::size_t lag, std::size_t period) {
        for (std::size_t i = 0; i + lag + period < populations.size(); ++i) {
            if (rise(i, lag) != rise(i + period, lag)) {
                return false;
            }
        }
        return true;
    };
    for (std::size_t period = 1; period < third; ++period) {
        if (!repeats(period, period)) {
            continue;
        }
        std::size_t lag = 1;
        while (!repeats(period, lag)) {
            ++lag;
        }
        Integer sum;
        Integer squares;
        Integer cubes;
        for (std::size_t i = 0; i < period; ++i) {
            const Integer step = rise(i, lag);
            sum += step;
            squares += step * step;
            cubes += step * step * step;
        }
        if (sum <= 0) {
            break;
        }
        return fmt::format("yl{}_{}_{}_{}", period, lag, sum.to_string(),
                           md5(squares.to_string() + '#' + cubes.to_string()));
    }
    return std::nullopt;
}

Growth GrowthLabeller::examine(const Shape& cells) {
    Growth growth;
    Shape restless;
    for (const Shape& cluster : clusters(cells, interaction_reach)) {
        if (const Specimen* const specimen = periodic(anchored(cluster))) {
            growth.ash.push_back({specimen, cluster.front()});
        } else {
            restless.insert(restless.end(), cluster.begin(), cluster.end());
        }
    }
    std::ranges::sort(restless, ReadingOrder());
    std::vector<Shape> groups = clusters(restless, group_reach);
    for (Shape& group : groups) {
        const Box near = box_of(group).grown(group_reach);
        std::erase_if(growth.ash, [&](const Sighting& part) {
            if (near.contains(part.place)) {
                const Shape more = shifted(part.specimen->shape, part.place);
                group.insert(group.end(), more.begin(), more.end());
            }
            return near.contains(part.place);
        });
        std::ranges::sort(group, ReadingOrder());
    }

    // Irregular growth falls apart into many groups, so the smallest speaks for them all.
    std::ranges::stable_sort(groups, {}, &Shape::size);
    groups.resize(std::min(groups.size(), most_groups));
    for (const Shape& group : groups) {
        const Growth& found = examine_group(anchored(group));
        growth.labels.insert(growth.labels.end(), found.labels.begin(), found.labels.end());
        growth.ash.insert(growth.ash.end(), found.ash.begin(), found.ash.end());
        if (!found.labels.empty() && found.labels.front().starts_with("zz")) {
            break;
        }
    }
    if (growth.labels.empty()) {
        growth.labels.emplace_back("PATHOLOGICAL");
    }
    return growth;
}

std::optional<std::string> GrowthLabeller::explosion(const Shape& soup,
                                                     std::int64_t generations) const {
    constexpr std::int64_t samples = 32;
    // Each sample lies in the middle of the stretch that it stands for.
    const std::int64_t half = std::max<std::int64_t>(generations / samples / 2, 1);
    PlaneRun plane(catalogue_.shape_rule(), soup);
    std::vector<std::int64_t> populations;
    while (std::ssize(populations) < samples) {
        plane.advance(populations.empty() ? half : 2 * half);
        populations.push_back(plane.population());
    }
    const double slope = slope_of(populations, 0);
    return slope < least_explosive_slope ? std::nullopt : std::optional(slope_label(slope));
}

const Specimen* GrowthLabeller::periodic(const Shape& cluster) {
    constexpr std::int64_t longest_period = 32;
    constexpr std::size_t most_cells = 200;
    if (cluster.size() > most_cells) {
        return nullptr;
    }
    if (const auto found = clusters_.find(cluster); found != clusters_.end()) {
        return found->second;
    }
    const auto orbit = find_orbit(catalogue_.shape_rule(), cluster, longest_period, 2 * most_cells);
    return clusters_[cluster] = orbit ? &catalogue_.periodic(cluster) : nullptr;
}

const Growth& GrowthLabeller::examine_group(const Shape& group) {
    constexpr std::int64_t longest_period = 512;
    constexpr std::size_t largest_remembered = 500;
    if (const auto found = groups_.find(group); found != groups_.end()) {
        return found->second;
    }
    Growth growth;
    if (std::optional<std::string> label = growth_label(catalogue_.shape_rule(), group)) {
        growth.labels.push_back(std::move(*label));
    } else {
        growth.ash = find_ash(catalogue_, group, {1, longest_period}).value_or(Ash());
    }
    // No group is empty, so that key is free for those that are not worth remembering.
    return groups_[group.size() <= largest_remembered ? group : Shape()] = std::move(growth);
}

} // namespace vivace::detail
