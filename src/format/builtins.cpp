#include "format/builtins.hpp"

#include <string>

#include "format/scan.hpp"
#include "format/streams.hpp"

namespace vivace::detail {
namespace {

struct Builtin {
    std::string_view name;
    std::string_view rle;
    std::string_view long_name{};
};

constexpr Builtin builtins[] = {
    // Still lifes.
    {"block", "2o$2o!"},
    {"beehive", "b2o$o2bo$b2o!"},
    {"loaf", "b2o$o2bo$bobo$2bo!"},
    {"boat", "2o$obo$bo!"},
    {"eater", "2o$obo$2bo$2b2o!", "fishhook"},
    // Oscillators.
    {"blinker", "3o!"},
    {"toad", "b3o$3o!"},
    {"beacon", "2o$o$3bo$2b2o!"},
    {"pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$"
               "o4bobo4bo2$2b3o3b3o!"},
    {"pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"},
    // Spaceships.
    {"glider", "bo$2bo$3o!"},
    {"lwss", "bo2bo$o$o3bo$4o!", "lightweight-spaceship"},
    {"mwss", "3bo$bo3bo$o$o4bo$5o!", "middleweight-spaceship"},
    {"hwss", "3b2o$bo4bo$o$o5bo$6o!", "heavyweight-spaceship"},
    {"copperhead", "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"},
    // Small starts with long lives.
    {"r-pentomino", "b2o$2o$bo!"},
    {"pi-heptomino", "3o$obo$obo!"},
    {"diehard", "6bo$2o$bo3b3o!"},
    {"acorn", "bo$3bo$2o2b3o!"},
    {"rabbits", "o3b3o$3o2bo$bo!"},
    // Guns.
    {"gosper-gun",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
     "11bo3bo$12b2o!",
     "gosper-glider-gun"},
    {"simkin-gun",
     "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$"
     "21b3o$23bo!",
     "simkin-glider-gun"},
};

constexpr std::size_t longest_builtin_name = 40;

std::string letters_of(std::string_view name) {
    std::string letters;
    for (const char c : name.substr(0, longest_builtin_name)) {
        if (!scan::space(c) && c != '-' && c != '_') {
            letters += scan::folded(c);
        }
    }
    return letters;
}

} // namespace

std::optional<std::string_view> builtin_rle(std::string_view name) {
    const std::string letters = letters_of(name);
    if (letters.empty() || name.size() > longest_builtin_name) {
        return std::nullopt;
    }
    for (const Builtin& builtin : builtins) {
        if (letters == letters_of(builtin.name) || letters == letters_of(builtin.long_name)) {
            return builtin.rle;
        }
    }
    return std::nullopt;
}

std::vector<std::string_view> builtin_names() {
    std::vector<std::string_view> names;
    for (const Builtin& builtin : builtins) {
        names.push_back(builtin.name);
    }
    return names;
}

std::optional<std::string_view> nearest_builtin(std::string_view name) {
    const std::string letters = letters_of(name);
    std::optional<std::string_view> nearest;
    std::size_t fewest = letters.size() < 6 ? 2 : 3; // One more than is forgiven.
    for (const Builtin& builtin : builtins) {
        for (const std::string& known : {letters_of(builtin.name), letters_of(builtin.long_name)}) {
            // A part of a name, such as `gosper` or `gun`, counts as one slip.
            const bool is_part = letters.size() >= 3 && letters != known &&
                                 (known.starts_with(letters) || known.ends_with(letters));
            const std::size_t slips = is_part ? 1 : scan::slips_between(letters, known);
            if (!known.empty() && slips < fewest) {
                fewest = slips;
                nearest = builtin.name;
            }
        }
    }
    return nearest;
}

} // namespace vivace::detail
