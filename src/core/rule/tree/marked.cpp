/// What the extra states of History, Super and Investigator rules do.

#include <bit>

#include "core/rule/history.hpp"
#include "core/rule/tree/builder.hpp"

namespace vivace::detail {
namespace {

/// A set of states below 32, a bit each.
template <class... States>
constexpr std::uint32_t set_of(States... states) {
    return ((1U << states) | ...);
}

constexpr bool among(int state, std::uint32_t set) {
    return ((set >> state) & 1U) != 0;
}

/// What a cell has seen of its neighbourhood.
struct Seen {
    std::uint16_t centre = 0;
    /// An index into a `Transition`.
    std::uint16_t alive = 0;
    /// The states beside it that matter to it, each standing for all that act alike.
    std::uint32_t beside = 0;
};

struct SuperStates {
    static constexpr int count = 26;
    static constexpr int wall = HistoryRule::wall;
    static constexpr std::uint32_t odd = 0xaaaaaaaa;
    static constexpr std::uint32_t from_13 = odd & ~0xfffU;

    static bool counts_as_alive(int /*centre*/, int state) { return state % 2 != 0; }

    /// The state of a cell that is born among the live states `parents`.
    static int child_of(std::uint32_t parents) {
        const int largest = static_cast<int>(std::bit_width(parents)) - 1;
        const std::uint32_t others = parents ^ std::bit_floor(parents);
        if ((others == 0 && largest >= 9) || (others == set_of(3) && largest >= 13) ||
            (others == set_of(7) && (largest == 9 || largest == 11))) {
            return largest;
        }
        return (parents & ~(set_of(7) | from_13)) == 0 ? 13 : 1;
    }

    /// The dead states that move a dead cell on.
    static std::uint32_t triggers(int centre) {
        switch (centre) {
        case 16:
            return set_of(14);
        case 18:
            return set_of(22);
        case 20:
            return set_of(18);
        case 22:
            return set_of(20);
        case 24:
            return set_of(14, 18);
        default:
            return 0;
        }
    }

    static std::uint32_t note(const Seen& seen, int state) {
        const std::uint32_t beside = seen.beside;
        if (state % 2 == 0) {
            return beside | (state == wall ? set_of(wall) : 0) |
                   (among(state, triggers(seen.centre)) ? set_of(0) : 0);
        }
        if (among(seen.centre, odd | set_of(4, wall, 8))) {
            return beside;
        }
        std::uint32_t parents = (beside & odd) | set_of(state);
        if (!std::has_single_bit(parents)) {
            const int child = child_of(parents);
            if (child == 1) {
                parents = set_of(1);
            } else if ((parents & ~(set_of(7) | from_13)) == 0) {
                parents = set_of(7, 13);
            }
        }
        return (beside & ~odd) | parents;
    }

    static int next(const Seen& seen, bool lives) {
        const int cell = seen.centre;
        const bool beside_wall = among(wall, seen.beside);
        if (cell == wall) {
            return wall;
        }
        if (beside_wall && (cell == 7 || cell == 8 || cell >= 13)) {
            return 0;
        }
        if (cell % 2 != 0) {
            if (lives && !beside_wall) {
                return cell;
            }
            return cell >= 13 ? 0 : cell == 5 ? 4 : cell + 1;
        }
        if (lives) {
            return cell == 4 || cell == 8 ? cell - 1 : child_of(seen.beside & odd);
        }
        const bool triggered = among(0, seen.beside);
        const bool touched = triggered || seen.alive != 0;
        switch (cell) {
        case 14:
            return 0;
        case 16:
            return touched ? 14 : cell;
        case 24:
            return touched ? 18 : cell;
        case 18:
            return triggered ? 22 : cell;
        default:
            return triggered ? cell - 2 : cell;
        }
    }
};

struct InvestigatorStates {
    static constexpr int count = 21;
    static constexpr std::uint32_t killers = set_of(2, 3, 6, 7, 14, 16);
    static constexpr std::uint32_t makers = set_of(8, 9, 12, 13, 14);

    static bool counts_as_alive(int centre, int state) {
        const std::uint32_t sometimes = centre == 0 ? set_of(17, 19) : set_of(18, 20);
        return centre < 2 && among(state, set_of(1, 2, 4, 6, 8, 10, 12, 15, 16) | sometimes);
    }

    static std::uint32_t note(const Seen& seen, int state) {
        if (seen.centre != 0) {
            return seen.beside | (seen.centre == 1 && among(state, killers) ? set_of(2) : 0);
        }
        return seen.beside | (among(state, makers) ? set_of(8) : 0) |
               (among(state, set_of(15, 16)) ? set_of(15) : 0) | (state == 1 ? set_of(1) : 0);
    }

    static int next(const Seen& seen, bool lives) {
        const int cell = seen.centre;
        if (among(cell, set_of(6, 10, 12, 19))) {
            return cell + 1;
        }
        if (among(cell, set_of(7, 11, 13, 20))) {
            return cell - 1;
        }
        if (cell > 1) {
            return cell;
        }
        const bool barred = among(2, seen.beside) || seen.beside == set_of(15);
        return among(8, seen.beside) || (lives && !barred) ? 1 : 0;
    }
};

template <class States>
TreeRule marked_tree(const Transition& live, unsigned neighbours) {
    const std::vector<CellOffset> inputs = clockwise_inputs(neighbours);
    const auto fold = [&](int input, std::uint64_t summary, int state) -> std::uint64_t {
        auto seen = std::bit_cast<Seen>(summary);
        if (input == 0) {
            seen.centre = state;
        } else {
            seen.beside = States::note(seen, state);
        }
        const auto [dx, dy] = inputs[input];
        seen.alive |= States::counts_as_alive(seen.centre, state) ? neighbour_bit(dx, dy) : 0;
        return input + 1 < std::ssize(inputs) ? std::bit_cast<std::uint64_t>(seen)
                                              : States::next(seen, live[seen.alive]);
    };
    return build_rule_tree(States::count, inputs, fold);
}

} // namespace

RuleDefinition define_marked_rule(Rule::Family family, const Transition& live,
                                  unsigned neighbours) {
    if (family == Rule::Family::investigator) {
        return {family,
                "",
                marked_tree<InvestigatorStates>(live, neighbours),
                {0,        0x00e070, 0xff4040, 0x902020, 0xffd040, 0x806820, 0xff80c0,
                 0x904870, 0x40e0ff, 0x207888, 0xffa050, 0x885028, 0x9090ff, 0x484890,
                 0xffffff, 0xc0ff60, 0xd060ff, 0x60b0a0, 0xb0a060, 0x3080ff, 0xa0a0a0}};
    }
    RuleDefinition rule{
        family,
        "",
        HistoryRule{live, neighbours},
        {0, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060},
        {"dead", "alive", "once alive", "marked alive", "marked dead", "initially alive", "wall"}};
    if (family == Rule::Family::super) {
        rule.form = marked_tree<SuperStates>(live, neighbours);
        // Each further live state is bright, and the dead one after it a darker shade.
        for (const std::uint32_t bright : {0xffa040U, 0x40e0ffU, 0xff70e0U, 0xffffffU, 0xa0a0ffU,
                                           0xc0ff60U, 0xff9090U, 0x60ffc0U, 0xe0c080U, 0xc080ffU}) {
            rule.colours.insert(rule.colours.end(), {bright, (bright >> 1U) & 0x7f7f7fU});
        }
        rule.colours.resize(SuperStates::count);
    }
    return rule;
}

} // namespace vivace::detail
