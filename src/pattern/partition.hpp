#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace vivace::detail {

/// Disjoint groups of the numbers from 0. A group goes by its lowest member.
class Partition {
public:
    explicit Partition(std::size_t size) : parents_(size) {
        std::iota(parents_.begin(), parents_.end(), std::size_t{0});
    }

    std::size_t group_of(std::size_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    void join(std::size_t a, std::size_t b) {
        a = group_of(a);
        b = group_of(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    struct Labels {
        std::vector<std::size_t> of;
        std::size_t count = 0;
    };

    /// Numbers the groups from 0, in the order of their lowest members.
    Labels labels() {
        Labels labels{std::vector<std::size_t>(parents_.size())};
        for (std::size_t member = 0; member < parents_.size(); ++member) {
            const std::size_t group = group_of(member);
            labels.of[member] = group == member ? labels.count++ : labels.of[group];
        }
        return labels;
    }

private:
    std::vector<std::size_t> parents_;
};

} // namespace vivace::detail
