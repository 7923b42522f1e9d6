#include "search/objects/symmetry.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/phrases.hpp"
#include "core/text/printable.hpp"

namespace vivace::detail::object_search {
namespace {

constexpr Orientation mirror_x{false, true, false};
constexpr Orientation mirror_y{false, false, true};
constexpr Orientation half_turn{false, true, true};
constexpr Orientation quarter_turn{true, true, false};
constexpr Orientation diagonal{true, false, false};
constexpr Orientation antidiagonal{true, true, true};

enum class Side : std::uint8_t { any, odd, even };

struct Placing {
    std::string_view name;
    Side width;
    Side height;
    std::vector<Orientation> generators;
};

std::vector<Placing> all_placings() {
    using enum Side;
    return {{"C1", any, any, {}},
            {"C2_1", odd, odd, {half_turn}},
            {"C2_2", odd, even, {half_turn}},
            {"C2_2", even, odd, {half_turn}},
            {"C2_4", even, even, {half_turn}},
            {"C4_1", odd, odd, {quarter_turn}},
            {"C4_4", even, even, {quarter_turn}},
            {"D2_+1", odd, any, {mirror_x}},
            {"D2_+1", any, odd, {mirror_y}},
            {"D2_+2", even, any, {mirror_x}},
            {"D2_+2", any, even, {mirror_y}},
            {"D2_x", any, any, {diagonal}},
            {"D2_x", any, any, {antidiagonal}},
            {"D4_+1", odd, odd, {mirror_x, mirror_y}},
            {"D4_+2", odd, even, {mirror_x, mirror_y}},
            {"D4_+2", even, odd, {mirror_x, mirror_y}},
            {"D4_+4", even, even, {mirror_x, mirror_y}},
            {"D4_x1", odd, odd, {diagonal, antidiagonal}},
            {"D4_x4", even, even, {diagonal, antidiagonal}},
            {"D8_1", odd, odd, {mirror_x, diagonal}},
            {"D8_4", even, even, {mirror_x, diagonal}}};
}

std::int64_t largest(Side kind, std::int64_t most) {
    return kind == Side::any || (most % 2 == 1) == (kind == Side::odd) ? most : most - 1;
}

} // namespace

std::vector<SymmetricBox> symmetric_boxes(std::string_view name, std::int64_t width,
                                          std::int64_t height, Point move) {
    std::vector<SymmetricBox> boxes;
    bool is_known = false;
    for (const auto& [full_name, across, down, generators] : all_placings()) {
        if (slips_between(name, full_name) != 0 &&
            slips_between(name, full_name.substr(0, 2)) != 0) {
            continue;
        }
        is_known = true;
        if (std::ranges::all_of(generators, [&](Orientation turn) { return turn(move) == move; })) {
            const bool is_square = std::ranges::any_of(generators, &Orientation::swaps);
            boxes.push_back({largest(across, is_square ? std::min(width, height) : width),
                             largest(down, is_square ? std::min(width, height) : height),
                             generators});
        }
    }
    if (!is_known) {
        throw Error(
            fmt::format("the `symmetry` option: there is no {}; use C1, C2, C4, D2, D4, D8, "
                        "or one of Catagolue's names such as D2_+1",
                        quoted_excerpt(name)));
    }
    if (boxes.empty()) {
        throw Error(fmt::format("a ship that moves by ({}, {}) cannot have symmetry {}; use C1, or "
                                "D2 if it moves straight or diagonally",
                                move.x, move.y, name));
    }
    return boxes;
}

} // namespace vivace::detail::object_search
