/// Von Neumann's 29-state rule, and the variants with 32 states by Nobili and by Hutton.
///
/// Signals travel along arrows, which are ordinary or special, and at rest or excited. Confluent
/// cells join, split and delay them. A signal that runs into the ground starts a construction, and
/// the bits that follow choose what is built. Hitting an arrow with the other kind destroys it.
#include <array>
#include <bit>

#include "core/rule/notation.hpp"
#include "core/rule/tree/builder.hpp"
#include "core/rule/tree/builtins.hpp"

namespace vivace::detail {
namespace jvn {
namespace {

// Ground is 0, and 1 to 8 are under construction. Arrows come in fours, pointing E, N, W and S.
constexpr int ordinary = 9;
constexpr int special = 17;
constexpr int excitement = 4;
constexpr int confluent = 25;
constexpr int crossing = 29;

constexpr bool is_arrow(int state) {
    return state >= ordinary && state < confluent;
}
constexpr bool is_special(int arrow) {
    return arrow >= special;
}
constexpr bool is_excited(int arrow) {
    return ((arrow - ordinary) & excitement) != 0;
}
constexpr int direction_of(int arrow) {
    return (arrow - ordinary) % 4;
}
constexpr int at_rest(int arrow) {
    return is_excited(arrow) ? arrow - excitement : arrow;
}

/// The cell, and then its neighbours to the E, N, W and S.
using Cross = std::array<std::uint8_t, 8>;

/// What the neighbours do to a cell. Each field is a set of sides, a bit each.
struct Surroundings {
    unsigned inputs = 0;
    unsigned ordinary_inputs = 0;
    unsigned outputs = 0;
    unsigned ordinary_hits = 0;
    unsigned special_hits = 0;
    bool fed = false;
    /// The first excited input among W, S, E and N, or 0.
    int source = 0;

    explicit Surroundings(const Cross& cross) {
        const int cell = cross[0];
        for (const int side : {2, 3, 0, 1}) {
            const int other = cross[1 + side];
            const unsigned bit = 1U << side;
            const bool in_front = is_arrow(cell) && direction_of(cell) == side;
            if (!is_arrow(other)) {
                fed = fed || (!in_front && (other == 27 || other == 28 || other == 31 ||
                                            other == crossing + (side % 2)));
            } else if (direction_of(other) != (side + 2) % 4) {
                outputs |= bit;
            } else {
                inputs |= bit;
                ordinary_inputs |= is_special(other) ? 0 : bit;
                if (is_excited(other) && (!in_front || is_special(cell) != is_special(other))) {
                    (is_special(other) ? special_hits : ordinary_hits) |= bit;
                    source = source != 0 ? source : other;
                }
            }
        }
    }

    bool all_ordinary_inputs_hit() const {
        return ordinary_inputs != 0 && ordinary_hits == ordinary_inputs;
    }
};

constexpr unsigned east_west = 0b0101;
constexpr unsigned north_south = 0b1010;

int next_confluent(VonNeumannVariant variant, int cell, const Surroundings& around) {
    const auto on_both_axes = [](unsigned sides) {
        return (sides & east_west) != 0 && (sides & north_south) != 0;
    };
    bool crosses = false;
    if (variant == VonNeumannVariant::nobili) {
        crosses = on_both_axes(around.ordinary_inputs) && on_both_axes(around.outputs);
    } else if (variant == VonNeumannVariant::hutton) {
        crosses = cell >= crossing || (cell == confluent && std::popcount(around.inputs) == 2 &&
                                       std::popcount(around.outputs) == 2);
    }
    if (crosses) {
        const int axes = ((around.ordinary_hits & east_west) != 0 ? 1 : 0) +
                         ((around.ordinary_hits & north_south) != 0 ? 2 : 0);
        return axes == 0 ? confluent : crossing - 1 + axes;
    }
    cell = cell >= crossing ? confluent : cell;
    const bool hit = around.all_ordinary_inputs_hit();
    if (variant == VonNeumannVariant::nobili && around.outputs == 0 && !hit) {
        return cell;
    }
    return confluent + (cell % 2 == 0 ? 2 : 0) + (hit ? 1 : 0);
}

int next_arrow(int cell, const Surroundings& around) {
    const unsigned own = is_special(cell) ? around.special_hits : around.ordinary_hits;
    const unsigned other = is_special(cell) ? around.ordinary_hits : around.special_hits;
    return other != 0 ? 0 : at_rest(cell) + (own != 0 || around.fed ? excitement : 0);
}

int next_construction(int cell, const Surroundings& around) {
    constexpr std::array built = {11, 12, 17, 18, 19, 20, confluent, 9, 10};
    const int code = (2 * cell) + (around.source != 0 ? 1 : 0);
    return code < ordinary ? code : built[code - ordinary];
}

/// In Hutton's variant an arrow follows the construction in front of it, and can retract.
int next_hutton_arrow(int cell, int target, const Surroundings& around) {
    const int direction = direction_of(cell);
    const bool excited = is_excited(cell);
    const bool ordinary_hit = around.ordinary_hits != 0;
    if (is_special(cell)) {
        if (excited && target >= 1 && target <= 8 && around.ordinary_inputs != 0) {
            if (target <= 4) {
                return ordinary_hit ? ordinary + excitement + direction : cell;
            }
            return ordinary_hit ? 0 : ordinary + direction;
        }
        if (excited && target == 0) {
            return around.special_hits != 0 ? cell : at_rest(cell);
        }
        return next_arrow(cell, around);
    }
    if (around.special_hits != 0) {
        return 0;
    }
    if (ordinary_hit || around.fed) {
        if (target == 8 || (target >= special && target < special + 4) ||
            target == (excited ? 4 : 5)) {
            return 0;
        }
        return excited && target == 7 ? 1 : ordinary + excitement + direction;
    }
    if (excited && target == 7) {
        return 0;
    }
    return excited && target <= 3 ? special + excitement + direction : at_rest(cell);
}

/// There, what is built is turned relative to the arrow that builds it.
int next_hutton_construction(int cell, const Surroundings& around) {
    const int source = around.source;
    const int code = (2 * cell) + (around.ordinary_hits != 0 ? 1 : 0);
    if (code == 0 && source != 0) {
        return ordinary + direction_of(source);
    }
    if (code < ordinary || code == 15) {
        return code == 15 ? confluent : code;
    }
    if (source == 0) {
        constexpr std::array without_source = {7, 17, 15, 8};
        return without_source[(code - 10) / 2];
    }
    if (code == 11 && is_special(source)) {
        return confluent + direction_of(source);
    }
    const int left_turns = code < 15 ? code - 7 : code - 16;
    return (code >= 11 && code <= 14 ? special : ordinary) +
           ((direction_of(source) + left_turns) % 4);
}

int next_state(VonNeumannVariant variant, const Cross& cross) {
    const Surroundings around(cross);
    const int cell = cross[0];
    const bool hutton = variant == VonNeumannVariant::hutton;
    if (cell >= confluent) {
        return around.special_hits != 0 ? 0 : next_confluent(variant, cell, around);
    }
    if (is_arrow(cell)) {
        return hutton ? next_hutton_arrow(cell, cross[1 + direction_of(cell)], around)
                      : next_arrow(cell, around);
    }
    return hutton ? next_hutton_construction(cell, around) : next_construction(cell, around);
}

/// One state for all that act alike on `cell` from that side, which keeps the summaries few.
int stand_in(int cell, int side, int state) {
    if (is_arrow(cell) && direction_of(cell) == side) {
        return state;
    }
    if (is_arrow(state)) {
        return direction_of(state) == (side + 2) % 4 ? state : ordinary + side;
    }
    return state == 27 || state == 28 || state == 31 || state == crossing + (side % 2) ? 27 : 0;
}

} // namespace
} // namespace jvn

RuleDefinition define_von_neumann_rule(VonNeumannVariant variant) {
    const int states = variant == VonNeumannVariant::original ? 29 : 32;
    const auto fold = [&](int input, std::uint64_t summary, int state) -> std::uint64_t {
        auto cross = std::bit_cast<jvn::Cross>(summary);
        cross[input] = input == 0 ? state : jvn::stand_in(cross[0], input - 1, state);
        return input < 4 ? std::bit_cast<std::uint64_t>(cross) : jvn::next_state(variant, cross);
    };
    RuleDefinition rule{Rule::Family::table, "",
                        build_rule_tree(states, {{0, 0}, {1, 0}, {0, -1}, {-1, 0}, {0, 1}}, fold),
                        colour_gradient(jvn::ordinary, 0xff8000, 0xffe080)};
    for (const std::uint32_t arrows : {0x5060e0U, 0x30e060U, 0xe04040U, 0xd060ffU}) {
        rule.colours.insert(rule.colours.end(), 4, arrows);
    }
    rule.colours.insert(rule.colours.end(),
                        {0xc08030, 0xffc060, 0xffff60, 0xffffc0, 0x60e0e0, 0x60c0ff, 0xc0ffff});
    rule.colours.resize(states);
    return rule;
}

} // namespace vivace::detail
