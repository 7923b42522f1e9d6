/// Says whether a track meets any of many others, without trying each.
///
/// Tracks of one velocity keep their distances, so seen from them, any other track is a box that
/// slides along a straight lane. Each such group is therefore sorted by lane, once for each
/// velocity that it is asked about, into a tree whose nodes know which lanes they cover and how far
/// ahead they reach. Where the two velocities are equal, the tree divides the plane instead.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "engine/recurrence/track.hpp"

namespace vivace::detail {

class TrackIndex {
public:
    explicit TrackIndex(std::vector<Track> tracks);

    bool any_meets(const Track& track, std::int64_t reach) { return any_other(&track, reach); }
    /// Whether any other comes within `reach` of the track with this number.
    bool any_meets(std::size_t number, std::int64_t reach) {
        return any_other(&tracks_[number], reach);
    }

private:
    using Velocity = std::pair<double, double>;

    /// Across the lanes, and along them.
    struct Area {
        std::array<double, 2> low{};
        std::array<double, 2> high{};
    };
    /// The middle of a run of nodes is their root, and its area covers them all.
    struct Node {
        Area area{};
        const Track* track = nullptr;
    };
    struct Tree {
        std::vector<Node> nodes;
        int questions = 0;
    };
    struct Group {
        std::vector<const Track*> members;
        /// By the velocity of the track asked about, less their own.
        std::map<Velocity, Tree> trees;
    };

    static Area area_of(const Track& track, Velocity relative, double margin);
    void arrange(std::span<Node> nodes, bool by_lane);
    static bool search(std::span<const Node> nodes, const Area& area, const Track* track,
                       std::int64_t reach);
    bool any_other(const Track* track, std::int64_t reach);

    std::vector<Track> tracks_;
    std::map<Velocity, Group> groups_;
    std::uint64_t steps_ = 0;
};

} // namespace vivace::detail
