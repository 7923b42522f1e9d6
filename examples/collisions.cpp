// Finds every way in which two gliders can collide, and says what each leaves.
#include <algorithm>
#include <iostream>
#include <map>
#include <optional>

#include <vivace/vivace.hpp>

namespace {

using vivace::Pattern;

/// The two together, just before one first disturbs the other; nothing if they miss.
std::optional<Pattern> at_contact(Pattern a, Pattern b) {
    for (int generation = 0; generation < 48; ++generation) {
        Pattern both = a | b;
        a = a.advanced(1);
        b = b.advanced(1);
        if (both.advanced(1) != (a | b)) {
            return both;
        }
    }
    return std::nullopt;
}

/// One of each: turning or mirroring a collision does not make it another.
std::vector<Pattern> collisions() {
    const Pattern southeast = vivace::parse("glider");
    std::vector<Pattern> found;
    const auto consider = [&](const Pattern& other) {
        const std::optional<Pattern> contact = at_contact(southeast, other);
        if (contact && std::ranges::count(found, contact->canonical()) == 0) {
            found.push_back(contact->canonical());
        }
    };
    for (int phase = 0; phase < 4; ++phase) {
        const Pattern later = southeast.advanced(phase);
        for (int lane = -8; lane <= 8; ++lane) {
            for (const int delay : {0, 1}) {
                consider(later.flipped_x().translated(16 + delay, lane));
                consider(later.rotated(2).translated(16 + delay + lane, 16 + delay));
            }
        }
    }
    return found;
}

} // namespace

int main() {
    const std::vector<Pattern> all = collisions();
    std::map<std::string, int> outcomes;
    for (const Pattern& collision : all) {
        std::string outcome;
        for (const vivace::ObjectCount& object : vivace::identify(collision).objects) {
            outcome +=
                (outcome.empty() ? "" : ", ") + std::to_string(object.count) + " x " + object.name;
        }
        ++outcomes[outcome.empty() ? "nothing" : outcome];
    }
    std::cout << all.size() << " collisions:\n";
    for (const auto& [outcome, ways] : outcomes) {
        std::cout << ways << "\tleave " << outcome << '\n';
    }
    // The Life Lexicon gives the same counts.
    return all.size() == 71 && outcomes["nothing"] == 28 && outcomes["1 x block"] == 6 ? 0 : 1;
}
