#pragma once

#include <cstdint>

#include <vivace/integer.hpp>

namespace vivace {

/// A rectangle of cells; x grows rightward and y downward.
struct Rect {
    Integer x{};
    Integer y{};
    Integer width{};
    Integer height{};

    friend bool operator==(const Rect&, const Rect&) = default;
};

/// A window of pixels, each of which covers 2^level x 2^level cells.
/// Its position counts pixels, so its top-left cell is (x * 2^level, y * 2^level).
struct Viewport {
    Integer x{};
    Integer y{};
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::uint32_t level = 0;
};

} // namespace vivace
