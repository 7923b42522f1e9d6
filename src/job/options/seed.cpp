#include "job/options/seed.hpp"

#include <random>

namespace vivace::detail {

std::string random_seed() {
    std::random_device device;
    std::string seed(12, ' ');
    for (char& letter : seed) {
        letter = static_cast<char>('a' + (device() % 26));
    }
    return seed;
}

} // namespace vivace::detail
