#include "pattern/packed/thin_patch.hpp"

#include <algorithm>
#include <vector>

namespace vivace::detail {
namespace {

/// Where one side is only a few cells, whole tiles would be nearly all padding.
Patch transposed_band(const Patch& band) {
    constexpr std::int64_t few = 4;
    const Bitmap& from = *band.bitmap;
    if (std::min(from.width(), from.height()) > few) {
        return band.transposed();
    }
    Patch turned = Patch::blank(transposed(band.extent()));
    const std::span<const Word> old_words = from.words();
    const std::span<Word> new_words = turned.bitmap->words();
    const bool has_short_rows = from.width() <= few;
    const std::size_t length = has_short_rows ? from.height() : from.width();
    const std::size_t breadth = has_short_rows ? from.width() : from.height();
    const std::size_t stride = words_for(static_cast<std::int64_t>(length));
    for (std::size_t across = 0; across < breadth; ++across) {
        for (std::size_t along = 0; along < length && has_short_rows; ++along) {
            new_words[(across * stride) + (along / word_bits)] |=
                ((old_words[along] >> across) & 1U) << (along % word_bits);
        }
        for (std::size_t along = 0; along < length && !has_short_rows; ++along) {
            new_words[along] |=
                ((old_words[(across * stride) + (along / word_bits)] >> (along % word_bits)) & 1U)
                << across;
        }
    }
    return turned;
}

} // namespace

ThinPatch ThinPatch::of_rows(std::int64_t width, std::int64_t height, const BandSource& rows) {
    const Patch columns = Patch::blank({0, 0, height, width});
    for (std::int64_t first = 0; first < height; first += rows_per_band) {
        const Patch band = transposed_band(
            {std::make_shared<Bitmap>(rows(first, std::min(rows_per_band, height - first)))});
        for (std::int64_t column = 0; column < width; ++column) {
            std::ranges::copy(band.bitmap->row(column),
                              &columns.bitmap->row(column)[first / word_bits]);
        }
    }
    return {columns.bitmap};
}

std::optional<Rect> ThinPatch::bounds() const {
    const std::optional<Rect> area = transposed().bounds();
    return area ? std::optional(detail::transposed(*area)) : std::nullopt;
}

void ThinPatch::draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const {
    constexpr std::int64_t rows_at_once = 64; // Bounds the copy, and keeps its reads in the cache.
    std::vector<std::uint8_t> turned;
    for (std::int64_t top = 0; top < viewport.height; top += rows_at_once) {
        const auto rows = static_cast<std::int32_t>(std::min(rows_at_once, viewport.height - top));
        turned.assign(std::int64_t{rows} * viewport.width, 0);
        transposed().draw({viewport.y + top, viewport.x, rows, viewport.width, viewport.level},
                          turned);
        for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t column = 0; column < viewport.width; ++column) {
                pixels[((top + row) * viewport.width) + column] = turned[(column * rows) + row];
            }
        }
    }
}

void ThinPatch::for_each_band(const Rect& frame,
                              const std::function<void(const Patch&)>& visit) const {
    const std::optional<Rect> part = overlap_of(extent(), frame);
    if (!part) {
        return;
    }
    const Integer end = part->y + part->height;
    for (Integer top = part->y; top < end;) {
        const Integer bottom = std::min(end, top + rows_per_band - ((top - frame.y) % word_bits));
        const Patch band = Patch::blank({top, x, bottom - top, columns->height()});
        transposed().paint_onto(band);
        visit(transposed_band(band));
        top = bottom;
    }
}

void ThinPatch::paint_onto(const Patch& target) const {
    for_each_band(target.extent(), [&](const Patch& band) { band.paint_onto(target); });
}

void ThinPatch::for_each_tile(const Rect& frame, const TileVisitor& visit) const {
    for_each_band(frame, [&](const Patch& band) { band.for_each_tile(frame, visit); });
}

void ThinPatch::for_each_span(const Rect& frame, const SpanVisitor& visit) const {
    for_each_band(frame, [&](const Patch& band) { band.for_each_span(frame, visit); });
}

} // namespace vivace::detail
