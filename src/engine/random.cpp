#include "engine/random.hpp"

#include <charconv>
#include <random>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/rule/two_state.hpp"
#include "engine/dense/dice.hpp"

namespace vivace::detail {

std::string why_not_random(const Rule& rule, const Grid& grid) {
    if (!TwoStateRule::takes(rule)) {
        return fmt::format("a run with random updates {}; use a rule like B3/S23",
                           why_unsuited(rule, TwoStateRule::needs));
    }
    return grid.is_board() ? ""
                           : "random updates need a bounded board (a size); give a width and "
                             "height with `set_grid`";
}

void check_random(const RandomUpdates& random, const Rule& rule, const Grid& grid) {
    if (!random.is_random()) {
        return;
    }
    for (const auto& [name, chance] :
         {std::pair{"synchrony", random.synchrony}, std::pair{"noise", random.noise}}) {
        if (const bool is_chance = chance >= 0 && chance <= 1; !is_chance) {
            throw Error(fmt::format("the `{}` option is {}, but a chance must be from 0 to 1", name,
                                    chance));
        }
    }
    if (const std::string reason = why_not_random(rule, grid); !reason.empty()) {
        throw Error(reason);
    }
}

void refuse_random(const RandomUpdates& random, std::string_view what) {
    if (random.is_random()) {
        throw Error(
            fmt::format("{} cannot take random updates; set synchrony to 1 and noise to 0", what));
    }
}

RandomUpdates seeded(RandomUpdates random) {
    if (!random.is_random()) {
        return {};
    }
    if (!random.seed) {
        std::random_device device;
        random.seed = std::uniform_int_distribution<std::uint64_t>()(device);
    }
    return random;
}

std::uint64_t seed_of(std::string_view text) {
    std::uint64_t seed = 0;
    if (const auto read = std::from_chars(text.data(), text.data() + text.size(), seed);
        read.ec == std::errc() && read.ptr == std::to_address(text.end())) {
        return seed;
    }
    seed = 0;
    for (const char letter : text) {
        seed = splitmix::draw(seed, static_cast<unsigned char>(letter));
    }
    return seed;
}

} // namespace vivace::detail
