#include "render/palette.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace vivace::detail {
namespace {

// After the named inks comes a blend from the background towards a live cell, then the densities.
constexpr int first_blend = 3;
constexpr int blend_count = 13;
constexpr int first_shade = first_blend + blend_count;
constexpr int shade_count = 64 - first_shade;
constexpr int first_state = ink::trail + 1;

struct Scheme {
    Colour background;
    Colour grid_line;
    Colour sparsest;
    Colour middling;
    Colour live;
};

constexpr Scheme dark_scheme{
    {13, 18, 32}, {26, 34, 54}, {88, 104, 226}, {34, 172, 218}, {126, 248, 208}};
constexpr Scheme light_scheme{
    {252, 251, 247}, {231, 230, 224}, {84, 166, 190}, {30, 108, 178}, {28, 42, 98}};

Colour mix(Colour from, Colour to, double share) {
    const auto channel = [&](std::uint8_t a, std::uint8_t b) {
        return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, share)));
    };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

} // namespace

Colour state_colour(const Rule& rule, int state, Theme theme) {
    const std::uint32_t packed = rule.colour(state);
    const Colour colour{static_cast<std::uint8_t>(packed >> 16U),
                        static_cast<std::uint8_t>(packed >> 8U), static_cast<std::uint8_t>(packed)};
    if (theme == Theme::dark) {
        constexpr int dimmest = 64;
        return std::max({colour.red, colour.green, colour.blue}) < dimmest
                   ? mix(colour, {255, 255, 255}, 0.25)
                   : colour;
    }
    constexpr double palest = 175;
    const double brightness = (0.3 * colour.red) + (0.59 * colour.green) + (0.11 * colour.blue);
    return brightness > palest ? mix({}, colour, palest / brightness) : colour;
}

Ink ink_of_state(int state, int states) {
    const int inks = std::min(states - 1, 256 - first_state);
    return state == 0 ? ink::background
                      : static_cast<Ink>(first_state + ((state - 1) * inks / (states - 1)));
}

Palette palette_of(Theme theme, const Rule& rule) {
    const Scheme& scheme = theme == Theme::dark ? dark_scheme : light_scheme;
    const int states = rule.states();
    Palette palette(std::bit_ceil(states > 2 ? ink_of_state(states - 1, states) + 1U
                                             : first_shade + shade_count));
    palette[ink::background] = scheme.background;
    palette[ink::grid_line] = scheme.grid_line;
    palette[ink::unchanged] = scheme.background;
    if (states > 2) {
        palette[ink::trail] = mix(scheme.background, scheme.live, 0.15);
        for (int state = states - 1; state > 0; --state) {
            palette[ink_of_state(state, states)] = state_colour(rule, state, theme);
        }
        return palette;
    }
    for (int step = 0; step < blend_count; ++step) {
        palette[first_blend + step] =
            mix(scheme.background, scheme.live, (step + 1.0) / (blend_count + 1));
    }
    for (int step = 0; step < shade_count; ++step) {
        const double position = 2.0 * step / (shade_count - 1);
        palette[first_shade + step] = position < 1
                                          ? mix(scheme.sparsest, scheme.middling, position)
                                          : mix(scheme.middling, scheme.live, position - 1);
    }
    return palette;
}

Ink ink_of_density(std::uint8_t density) {
    if (density == 0) {
        return ink::background;
    }
    const double position = std::log(density) / std::log(255);
    return static_cast<Ink>(first_shade + std::lround(position * (shade_count - 1)));
}

Ink ink_of_coverage(double share) {
    const long step = std::lround(std::clamp(share, 0.0, 1.0) * (blend_count + 1));
    if (step == 0) {
        return ink::background;
    }
    return step > blend_count ? ink_of_density(255) : static_cast<Ink>(first_blend + step - 1);
}

} // namespace vivace::detail
