// Hunts for methuselahs: the soups that take longest to settle.
#include <iostream>
#include <string>

#include <vivace/vivace.hpp>

int main() {
    const std::string seed = "hunt";
    const vivace::Census found = vivace::census(3000, {.seed = seed, .longest = 3});
    for (const auto& [number, settles_at] : found.longest) {
        std::cout << seed << number << " settles at generation " << settles_at << '\n';
    }

    // A soup's seed is all that it takes to make it again.
    const vivace::Census::Lifespan best = found.longest.front();
    vivace::Pattern soup = vivace::soup(16, 16, {.seed = seed + std::to_string(best.soup)});
    soup.set_grid({});
    const vivace::Identity identity = vivace::identify(soup);
    std::cout << "The first " << to_string(identity) << '\n';
    return identity.settles_at == best.settles_at ? 0 : 1;
}
