#include "format/names/builtins.hpp"

#include <string>

#include "core/text/phrases.hpp"
#include "format/names/objects.hpp"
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

} // namespace

std::optional<std::string_view> builtin_rle(std::string_view name) {
    const std::string letters = name_key(name.substr(0, longest_builtin_name));
    if (letters.empty() || name.size() > longest_builtin_name) {
        return std::nullopt;
    }
    for (const Builtin& builtin : builtins) {
        if (letters == name_key(builtin.name) || letters == name_key(builtin.long_name)) {
            return builtin.rle;
        }
    }
    for (const NamedObject& object : named_objects()) {
        if (letters == name_key(object.name)) {
            return object.apgcode;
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

} // namespace vivace::detail
