/// Places and rectangles in 64 bits. `Rect` is their public counterpart, which has no limit.
#pragma once

#include <algorithm>
#include <cstdint>

#include <vivace/geometry.hpp>

namespace vivace::detail {

struct Point {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend bool operator==(const Point&, const Point&) = default;
};

/// The cells from `left` and `top` up to, but without, `right` and `bottom`.
struct Box {
    /// Beyond any cell of an engine, yet safe to add to.
    static constexpr std::int64_t far = std::int64_t{1} << 61;

    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t right = 0;
    std::int64_t bottom = 0;

    static constexpr Box everywhere() { return {-far, -far, far, far}; }
    static constexpr Box at(Point corner, std::int64_t width, std::int64_t height) {
        return {corner.x, corner.y, corner.x + width, corner.y + height};
    }
    static constexpr Box square(Point corner, std::int64_t side) { return at(corner, side, side); }

    constexpr Point corner() const { return {left, top}; }
    constexpr std::int64_t width() const { return right - left; }
    constexpr std::int64_t height() const { return bottom - top; }
    constexpr std::int64_t longer_side() const { return std::max(width(), height()); }
    constexpr bool empty() const { return left >= right || top >= bottom; }
    Rect to_rect() const { return {left, top, Integer(right) - left, Integer(bottom) - top}; }

    constexpr Box moved(Point by) const {
        return {left + by.x, top + by.y, right + by.x, bottom + by.y};
    }
    constexpr Box grown(std::int64_t across, std::int64_t down) const {
        return {left - across, top - down, right + across, bottom + down};
    }
    constexpr Box grown(std::int64_t margin) const { return grown(margin, margin); }
    /// Around both, of which neither is empty.
    constexpr Box joined(const Box& other) const {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    constexpr Box clipped(const Box& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }

    constexpr bool contains(Point cell) const {
        return left <= cell.x && cell.x < right && top <= cell.y && cell.y < bottom;
    }
    constexpr bool contains(const Box& other) const {
        return left <= other.left && top <= other.top && other.right <= right &&
               other.bottom <= bottom;
    }
    constexpr bool meets(const Box& other) const {
        return left < other.right && top < other.bottom && other.left < right && other.top < bottom;
    }

    friend bool operator==(const Box&, const Box&) = default;
};

} // namespace vivace::detail
