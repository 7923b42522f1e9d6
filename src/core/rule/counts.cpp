#include <array>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/notation.hpp"
#include "core/text/printable.hpp"
#include "core/text/scan.hpp"

namespace vivace::detail {
namespace {

constexpr unsigned table_entries = RuleTable().size();

/// The Hensel letter of each arrangement of neighbours, or 0 for none and for all eight.
using HenselLetters = std::array<char, table_entries>;

constexpr HenselLetters make_hensel_letters() {
    using namespace compass;
    // One member of each class; the others are its rotations and reflections.
    constexpr std::pair<char, unsigned> members[] = {{'c', ne},
                                                     {'e', n},
                                                     {'a', n | ne},
                                                     {'c', ne | se},
                                                     {'e', n | e},
                                                     {'i', n | s},
                                                     {'k', n | se},
                                                     {'n', ne | sw},
                                                     {'a', n | ne | e},
                                                     {'c', ne | se | sw},
                                                     {'e', n | e | s},
                                                     {'i', ne | e | se},
                                                     {'j', n | e | se},
                                                     {'k', n | e | sw},
                                                     {'n', n | ne | se},
                                                     {'q', n | ne | sw},
                                                     {'r', n | ne | s},
                                                     {'y', n | se | sw},
                                                     {'a', n | ne | e | se},
                                                     {'c', ne | se | sw | nw},
                                                     {'e', n | e | s | w},
                                                     {'i', n | ne | se | s},
                                                     {'j', n | e | s | sw},
                                                     {'k', n | e | se | sw},
                                                     {'n', ne | e | se | sw},
                                                     {'q', n | ne | e | sw},
                                                     {'r', n | ne | e | s},
                                                     {'t', n | se | s | sw},
                                                     {'w', ne | e | s | sw},
                                                     {'y', n | ne | se | sw},
                                                     {'z', n | ne | s | sw}};
    constexpr std::array ring = {n, ne, e, se, s, sw, w, nw};

    HenselLetters letters{};
    for (const auto& [letter, member] : members) {
        for (unsigned symmetry = 0; symmetry < 8; ++symmetry) {
            unsigned image = 0;
            for (unsigned place = 0; place < 8; ++place) {
                const unsigned mirrored = symmetry < 4 ? place : 8 - place;
                image |= (member & ring[place]) != 0 ? ring[(mirrored + 2 * symmetry) % 8] : 0;
            }
            letters[image] = letter;
            // Five to seven neighbours are named after the dead ones.
            if (std::popcount(image) < 4) {
                letters[moore ^ image] = letter;
            }
        }
    }
    return letters;
}

constexpr HenselLetters hensel_letters = make_hensel_letters();

constexpr std::string_view letters_for(int count) {
    constexpr std::array<std::string_view, 5> letters = {"", "ce", "aceikn", "aceijknqry",
                                                         "aceijknqrtwyz"};
    return letters[count <= 4 ? count : 8 - count];
}

/// One digit of a rule, with the letters that narrow it.
struct CountTerm {
    int count = 0;
    bool excludes = false;
    std::string_view letters{};

    bool adds_plainly_to(const CountTerm& other) const {
        return !excludes && !other.excludes && letters.empty() == other.letters.empty();
    }

    /// The entries that it covers, for a dead (0) or live `centre`.
    RuleTable entries(unsigned centre, unsigned neighbours) const {
        // Baseline x86-64 counts bits by a call, which would be most of reading a rule.
        static constexpr auto live_counts = [] {
            std::array<int, table_entries> counts{};
            for (unsigned index = 0; index < table_entries; ++index) {
                counts[index] = std::popcount(index);
            }
            return counts;
        }();
        RuleTable table;
        for (unsigned index = 0; index < table_entries; ++index) {
            if ((index & compass::centre) == centre && live_counts[index & neighbours] == count) {
                const char letter = hensel_letters[index & compass::moore];
                const bool listed = letters.find(letter) != std::string_view::npos;
                table[index] = letters.empty() || listed != excludes;
            }
        }
        return table;
    }
};

CountTerm read_term(std::string_view text, unsigned neighbours) {
    if (!scan::digit(text.front())) {
        throw Error(fmt::format("{} stands where a neighbour count should; write it like B3/S23",
                                quoted_excerpt(text.substr(0, 1))));
    }
    CountTerm term{text.front() - '0', text.substr(1).starts_with('-')};
    term.letters = text.substr(term.excludes ? 2 : 1);
    if (term.count > std::popcount(neighbours)) {
        throw Error(fmt::format("a cell has {0} neighbours, so counts run from 0 to {0}, not {1}",
                                std::popcount(neighbours), term.count));
    }
    if (!term.letters.empty() && neighbours != compass::moore) {
        throw Error("a V or H rule takes no letters after its counts; write it as a MAP rule");
    }
    const std::string_view allowed = letters_for(term.count);
    if (const auto bad = term.letters.find_first_not_of(allowed); bad != std::string_view::npos) {
        throw Error(fmt::format("{} cannot follow {}, which takes {}{}",
                                quoted_excerpt(term.letters.substr(bad, 1)), term.count,
                                allowed.empty() ? "no letters" : "the letters ", allowed));
    }
    return term;
}

RuleTable read_side(std::string_view text, unsigned centre, unsigned neighbours) {
    RuleTable table;
    std::array<std::optional<CountTerm>, 9> seen{};
    while (!text.empty()) {
        const std::string_view spelled =
            text.substr(0, text.find_first_of(scan::decimal_digits, 1));
        const CountTerm term = read_term(spelled, neighbours);
        // Programs disagree on what `2-a2c` or `22a` means.
        std::optional<CountTerm>& earlier = seen[term.count];
        if (earlier && !term.adds_plainly_to(*earlier)) {
            throw Error(
                fmt::format("{} is given twice in different forms; write it once", term.count));
        }
        earlier = term;
        table |= term.entries(centre, neighbours);
        text.remove_prefix(spelled.size());
    }
    return table;
}

/// The counts and letters that `table` wholly contains.
std::string write_side(const RuleTable& table, unsigned centre, unsigned neighbours) {
    const auto contains = [&](const CountTerm& term) {
        return (term.entries(centre, neighbours) & ~table).none();
    };
    std::string text;
    for (int count = 0; count <= std::popcount(neighbours); ++count) {
        const RuleTable all = CountTerm{count}.entries(centre, neighbours);
        if ((all & table) == all) {
            text += scan::decimal_digits[count];
        } else if ((all & table).any() && neighbours == compass::moore) {
            std::string present;
            std::string absent = "-";
            for (const char& letter : letters_for(count)) {
                (contains({count, false, {&letter, 1}}) ? present : absent) += letter;
            }
            text += scan::decimal_digits[count];
            text += absent.size() < present.size() ? absent : present;
        }
    }
    return text;
}

/// Removes a leading `b` or `s` and returns it; 0 if there is none.
char take_side_label(std::string_view& side) {
    return scan::one_of(scan::first(side), "bs") ? scan::take(side, 1).front() : 0;
}

} // namespace

RuleTable read_counts(std::string_view text, unsigned neighbours) {
    const std::size_t slash = text.find_first_of("/_");
    const bool has_slash = slash != std::string_view::npos;
    std::string_view first = text.substr(0, has_slash ? slash : text.find_first_of("bs", 1));
    std::string_view second = text.substr(first.size() + (has_slash ? 1 : 0));
    const char first_label = take_side_label(first);
    const char second_label = take_side_label(second);
    if (first_label == 0 && !has_slash) {
        throw Error("it does not say which counts give birth; write it like B3/S23");
    }
    if (first_label != 0 && first_label == second_label) {
        throw Error("it needs one B part and one S part; write it like B3/S23");
    }
    // With no labels at all, survival comes first.
    if (first_label != 'b' && second_label != 's') {
        std::swap(first, second);
    }
    const RuleTable births = read_side(first, 0, neighbours);
    return births | read_side(second, compass::centre, neighbours);
}

std::optional<std::string> write_counts(const RuleTable& table, unsigned neighbours) {
    const std::string births = write_side(table, 0, neighbours);
    const std::string survivals = write_side(table, compass::centre, neighbours);
    const RuleTable written =
        read_side(births, 0, neighbours) | read_side(survivals, compass::centre, neighbours);
    if (written != table) {
        return std::nullopt;
    }
    return "B" + births + "/S" + survivals;
}

} // namespace vivace::detail
