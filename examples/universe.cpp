// Runs patterns on the unbounded plane, where counts are exact at any size.
#include <iostream>

#include <vivace/vivace.hpp>

int main() {
    try {
        vivace::Universe acorn(vivace::parse("bo$3bo$2o2b3o!"));
        acorn.advance(5206);
        std::cout << "The acorn settles with " << acorn.population() << " cells.\n";

        vivace::Universe gun(vivace::parse("gosper-gun"));
        gun.advance(vivace::Integer::parse("10^30"));
        std::cout << "After 10^30 generations the gun has " << gun.population() << ".\n";
        return acorn.population() == 633 ? 0 : 1;
    } catch (const vivace::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
