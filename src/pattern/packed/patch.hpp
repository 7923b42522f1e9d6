/// The packed form of `Cells`: a bitmap at some place on the plane.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <vivace/geometry.hpp>

#include "pattern/areas.hpp"
#include "pattern/packed/bitmap.hpp"
#include "pattern/packed/bits.hpp"

namespace vivace::detail {

using TileVisitor = std::function<void(std::int64_t x, std::int64_t y, const Tile&)>;
using SpanVisitor = std::function<void(std::int64_t x, std::int64_t y, std::span<const Word>)>;

/// The members mean what those of `Cells` do.
struct Patch {
    /// Written to only while nobody else holds it.
    std::shared_ptr<Bitmap> bitmap;
    Integer x{};
    Integer y{};

    /// All dead.
    static Patch blank(const Rect& area);

    Rect extent() const { return {x, y, bitmap->width(), bitmap->height()}; }
    bool empty() const;
    Integer population() const;
    std::optional<Rect> bounds() const;
    bool get(const Integer& cell_x, const Integer& cell_y) const;
    void draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const;

    /// Adds the live cells that fall on `target`.
    void paint_onto(const Patch& target) const;
    void for_each_tile(const Rect& frame, const TileVisitor& visit) const;
    void for_each_span(const Rect& frame, const SpanVisitor& visit) const;

    Patch transposed() const;
    Patch flipped_x() const;
    Patch flipped_y() const;
};

/// The part of the combination that lies in `area`.
Patch combine(SetOperation operation, const Patch& a, const Patch& b, const Rect& area);
/// Whether the two agree inside `area`.
bool agree_in(const Patch& a, const Patch& b, const Rect& area);

} // namespace vivace::detail
