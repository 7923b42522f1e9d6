#include "analysis/objects/separation.hpp"

#include <algorithm>
#include <optional>

#include "core/rule/notation.hpp"
#include "core/rule/two_state.hpp"
#include "core/work.hpp"
#include "pattern/partition.hpp"

namespace vivace::detail {
namespace {

/// The part of a neighbourhood that belongs to one island, or group of them.
struct Share {
    std::size_t owner = 0;
    unsigned cells = 0;
};

/// A cell that stays dead, though some of its live neighbours alone would give birth there.
struct Contact {
    std::int64_t generation = 0;
    std::vector<Share> shares{};
};

/// Renames the owners, and gives each a single share.
template <class Rename>
std::vector<Share> pooled(const std::vector<Share>& shares, const Rename& rename) {
    std::vector<Share> result;
    for (const Share& share : shares) {
        const std::size_t owner = rename(share.owner);
        const auto found = std::ranges::find(result, owner, &Share::owner);
        if (found == result.end()) {
            result.push_back({owner, share.cells});
        } else {
            found->cells |= share.cells;
        }
    }
    return result;
}

bool part_gives_birth(const Transition& table, unsigned neighbourhood) {
    for (unsigned part = neighbourhood; part != 0; part = (part - 1) & neighbourhood) {
        if (table[part]) {
            return true;
        }
    }
    return false;
}

/// The islands of a shape, and where they meet. Live cells are numbered through the generations.
class Islands {
public:
    Islands(const ShapeRule& shape_rule, const Shape& shape, const Orbit& orbit) {
        // In its phase, in the partition and among the labels.
        constexpr std::size_t bytes_per_cell =
            sizeof(Shape::value_type) + (2 * sizeof(std::size_t));
        std::vector<Shape> phases = {shape};
        std::vector<std::size_t> starts = {0};
        for (std::int64_t generation = 0; generation < orbit.period; ++generation) {
            starts.push_back(starts.back() + phases.back().size());
            for_cells_.cover(starts.back() * bytes_per_cell, following_an_object);
            phases.push_back(shape_rule.next(phases.back(), generation));
        }
        Partition cells(starts.back());
        starts.back() = 0; // After a period, they are the first cells again.
        for (std::int64_t generation = 0; generation < orbit.period; ++generation) {
            link(shape_rule, generation, phases[generation], starts[generation],
                 starts[generation + 1], cells);
        }
        labels_ = cells.labels();
        std::uint64_t steps = 0;
        for (Contact& contact : contacts_) {
            check_limits_at(++steps);
            contact.shares =
                pooled(contact.shares, [&](std::size_t cell) { return labels_.of[cell]; });
        }
        std::erase_if(contacts_, [](const Contact& contact) { return contact.shares.size() < 2; });
    }

    const Partition::Labels& labels() const { return labels_; }
    const std::vector<Contact>& contacts() const { return contacts_; }

private:
    void link(const ShapeRule& shape_rule, std::int64_t generation, const Shape& phase,
              std::size_t start, std::size_t next_start, Partition& cells) {
        const Transition& table = shape_rule.transition(generation);
        std::uint64_t steps = 0;
        std::vector<Share> neighbours;
        std::array<std::size_t, 3> cursors{};
        const unsigned touching =
            centre_bit | (shape_rule.has_hexagons() ? compass::hexagonal : compass::moore);
        for_each_neighbourhood(phase, [&](Point place, unsigned around) {
            const unsigned neighbourhood = around & touching;
            if (!table[neighbourhood] && (neighbourhood & centre_bit) == 0 &&
                !part_gives_birth(table, neighbourhood)) {
                return;
            }
            check_limits_at(++steps);
            neighbours.clear();
            for (std::int64_t dy = -1; dy <= 1; ++dy) {
                std::size_t& cursor = cursors[dy + 1];
                while (cursor < phase.size() &&
                       ReadingOrder()(phase[cursor], {place.x - 1, place.y + dy})) {
                    ++cursor;
                }
                std::size_t cell = start + cursor;
                for (std::int64_t dx = -1; dx <= 1; ++dx) {
                    if ((neighbourhood & neighbour_bit(dx, dy)) != 0) {
                        neighbours.push_back({cell, neighbour_bit(dx, dy)});
                    }
                    cell += (around & neighbour_bit(dx, dy)) != 0 ? 1 : 0;
                }
            }
            const std::size_t first = neighbours.front().owner;
            if (table[neighbourhood]) {
                cells.join(first, next_start++);
            }
            if (table[neighbourhood] || (neighbourhood & centre_bit) != 0) {
                for (const Share& neighbour : neighbours) {
                    cells.join(first, neighbour.owner);
                }
            } else if (std::ranges::any_of(neighbours, [&](const Share& neighbour) {
                           return cells.group_of(neighbour.owner) != cells.group_of(first);
                       })) {
                contacts_.push_back({generation, neighbours});
                shares_ += neighbours.size();
                for_contacts_.cover((contacts_.capacity() * sizeof(Contact)) +
                                        (shares_ * sizeof(Share)),
                                    following_an_object);
            }
        });
    }

    Partition::Labels labels_;
    std::vector<Contact> contacts_;
    std::size_t shares_ = 0;
    Charge for_cells_;
    Charge for_contacts_;
};

/// Finds the grouping of islands with the fewest joins to which no contact objects.
class GroupingSearch {
public:
    GroupingSearch(const ShapeRule& shape_rule, const std::vector<Contact>& contacts)
        : shape_rule_(shape_rule), contacts_(contacts) {}

    Partition run(std::size_t islands) {
        explore(Partition(islands), 0);
        return *best_;
    }

private:
    /// Makes every join that leaves no choice, and returns the groups of the smallest objection
    /// that is left, if any.
    std::vector<Share> join_forced(Partition& groups, std::size_t& joins) const {
        for (;;) {
            const std::size_t joins_before = joins;
            std::vector<Share> smallest;
            check_limits();
            std::uint64_t steps = 0;
            for (const Contact& contact : contacts_) {
                check_limits_at(++steps);
                const Transition& table = shape_rule_.transition(contact.generation);
                std::vector<Share> shares = pooled(
                    contact.shares, [&](std::size_t island) { return groups.group_of(island); });
                if (std::ranges::none_of(shares, [&](Share share) { return table[share.cells]; })) {
                    continue;
                }
                if (shares.size() == 2) {
                    groups.join(shares[0].owner, shares[1].owner);
                    ++joins;
                } else if (smallest.empty() || shares.size() < smallest.size()) {
                    // The group that would give birth comes first: it must take in another.
                    std::ranges::stable_partition(shares,
                                                  [&](Share share) { return table[share.cells]; });
                    smallest = std::move(shares);
                }
            }
            if (joins == joins_before) {
                return smallest;
            }
        }
    }

    void explore(Partition groups, std::size_t joins) {
        const std::vector<Share> objection = join_forced(groups, joins);
        if (best_ && joins >= fewest_joins_) {
            return;
        }
        if (objection.empty()) {
            best_ = std::move(groups);
            fewest_joins_ = joins;
            return;
        }
        // The first choice is always followed to the end, so there is always a valid answer.
        for (std::size_t i = 1; i < objection.size() && (i == 1 || detours_left_-- > 0); ++i) {
            Partition joined = groups;
            joined.join(objection[0].owner, objection[i].owner);
            explore(std::move(joined), joins + 1);
        }
    }

    const ShapeRule& shape_rule_;
    const std::vector<Contact>& contacts_;
    std::optional<Partition> best_;
    std::size_t fewest_joins_ = 0;
    std::int64_t detours_left_ = 1000;
};

/// The cells in which `a` and `b` first run otherwise alone than together; none if they never do.
Shape first_clash(const ShapeRule& shape_rule, const Shape& a, const Shape& b, const Orbit& orbit) {
    Shape own = a;
    Shape other = b;
    for (std::int64_t generation = 0; generation < orbit.period; ++generation) {
        const Shape both = shape_rule.next(united(own, other), generation);
        own = shape_rule.next(own, generation);
        other = shape_rule.next(other, generation);
        if (const Shape alone = united(own, other); alone != both) {
            return differences(alone, both);
        }
    }
    return own == shifted(a, orbit.shift) && other == shifted(b, orbit.shift) ? Shape() : a;
}

std::vector<Shape> separate_by_trial(const ShapeRule& shape_rule, Shape rest, const Orbit& orbit) {
    std::vector<Shape> objects;
    Shape land = envelope_of(shape_rule, rest, orbit.period);
    for (std::size_t failures = land.size() + 1;;) {
        const std::vector<Shape> islands =
            clusters(land, shape_rule.rule().range(), shape_rule.has_hexagons());
        if (islands.size() < 2 || islands.size() >= failures ||
            std::ssize(rest) * orbit.period > most_cells_to_separate / std::ssize(islands)) {
            break;
        }
        failures = 0;
        land.clear();
        for (const Shape& island : islands) {
            Shape part = intersected(rest, island);
            Shape others = without(rest, part);
            if (part.empty() || others.empty()) {
                continue;
            }
            if (const Shape clash = first_clash(shape_rule, part, others, orbit); !clash.empty()) {
                land = united(land, united(island, clash));
                ++failures;
            } else {
                objects.push_back(std::move(part));
                rest = std::move(others);
            }
        }
    }
    objects.push_back(std::move(rest));
    return objects;
}

} // namespace

std::vector<Shape> separate(const ShapeRule& shape_rule, const Shape& shape, const Orbit& orbit) {
    if (std::ssize(shape) > most_cells_to_separate / orbit.period) {
        return {shape};
    }
    if (!TwoStateRule::takes(shape_rule.rule())) {
        return separate_by_trial(shape_rule, shape, orbit);
    }
    const Islands islands(shape_rule, shape, orbit);
    const Partition::Labels groups =
        GroupingSearch(shape_rule, islands.contacts()).run(islands.labels().count).labels();
    std::vector<Shape> objects(groups.count);
    for (std::size_t cell = 0; cell < shape.size(); ++cell) {
        objects[groups.of[islands.labels().of[cell]]].push_back(shape[cell]);
    }
    return objects;
}

} // namespace vivace::detail
