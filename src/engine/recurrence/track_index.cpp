#include "engine/recurrence/track_index.hpp"

#include <algorithm>
#include <limits>

#include "core/work.hpp"

namespace vivace::detail {

TrackIndex::TrackIndex(std::vector<Track> tracks) : tracks_(std::move(tracks)) {
    for (const Track& track : tracks_) {
        groups_[{track.x.speed, track.y.speed}].members.push_back(&track);
    }
}

TrackIndex::Area TrackIndex::area_of(const Track& track, Velocity relative, double margin) {
    const auto [dx, dy] = relative == Velocity() ? Velocity(1, 0) : relative;
    const std::array<Velocity, 2> directions = {{{-dy, dx}, {dx, dy}}};
    Area area;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const auto [by_x, by_y] = directions[axis];
        const auto [x_low, x_high] =
            std::minmax({by_x * (track.x.low - margin), by_x * (track.x.high + margin)});
        const auto [y_low, y_high] =
            std::minmax({by_y * (track.y.low - margin), by_y * (track.y.high + margin)});
        area.low[axis] = x_low + y_low;
        area.high[axis] = x_high + y_high;
    }
    return area;
}

void TrackIndex::arrange(std::span<Node> nodes, bool by_lane) {
    if (nodes.size() < 2) {
        return;
    }
    Area hull = nodes.front().area;
    for (const Node& node : nodes) {
        check_limits_at(++steps_);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            hull.low[axis] = std::min(hull.low[axis], node.area.low[axis]);
            hull.high[axis] = std::max(hull.high[axis], node.area.high[axis]);
        }
    }
    const std::size_t axis =
        by_lane || hull.high[0] - hull.low[0] > hull.high[1] - hull.low[1] ? 0 : 1;
    const std::size_t middle = nodes.size() / 2;
    std::ranges::nth_element(nodes, nodes.begin() + middle, {},
                             [&](const Node& node) { return node.area.low[axis]; });
    nodes[middle].area = hull;
    arrange(nodes.first(middle), by_lane);
    arrange(nodes.subspan(middle + 1), by_lane);
}

bool TrackIndex::search(std::span<const Node> nodes, const Area& area, const Track* track,
                        std::int64_t reach) {
    if (nodes.empty()) {
        return false;
    }
    const std::size_t middle = nodes.size() / 2;
    const Node& root = nodes[middle];
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (root.area.high[axis] < area.low[axis] || root.area.low[axis] > area.high[axis]) {
            return false;
        }
    }
    return (root.track != track && track->meets(*root.track, reach)) ||
           search(nodes.first(middle), area, track, reach) ||
           search(nodes.subspan(middle + 1), area, track, reach);
}

bool TrackIndex::any_other(const Track* track, std::int64_t reach) {
    constexpr double rounding = 1.0 / 32;
    constexpr int scans_worth_a_tree = 16;

    check_limits_at(++steps_);
    for (auto& [velocity, group] : groups_) {
        const Velocity relative{track->x.speed - velocity.first, track->y.speed - velocity.second};
        const bool slides = relative != Velocity();
        auto& [tree, questions] = group.trees[relative];
        if (questions < scans_worth_a_tree) {
            ++questions;
            if (std::ranges::any_of(group.members, [&](const Track* member) {
                    check_limits_at(++steps_);
                    return member != track && track->meets(*member, reach);
                })) {
                return true;
            }
            continue;
        }
        if (tree.empty()) {
            tree.reserve(group.members.size());
            for (const Track* const member : group.members) {
                tree.push_back({area_of(*member, relative, 0), member});
            }
            arrange(tree, slides);
        }
        Area area = area_of(*track, relative, static_cast<double>(reach) + rounding);
        if (slides) {
            area.high[1] = std::numeric_limits<double>::infinity();
        }
        if (search(tree, area, track, reach)) {
            return true;
        }
    }
    return false;
}

} // namespace vivace::detail
