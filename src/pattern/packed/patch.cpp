#include "pattern/packed/patch.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/box.hpp"
#include "core/work.hpp"
#include "pattern/packed/pixels.hpp"

namespace vivace::detail {
namespace {

bool all_dead(std::span<const Word> words) {
    return std::ranges::all_of(words, [](Word word) { return word == 0; });
}

/// A patch seen from the corner of some area, with dead cells all around it.
class PatchView {
public:
    PatchView(const Patch& patch, const Rect& area) : bitmap_(*patch.bitmap) {
        if (const std::optional<Rect> both = overlap_of(patch.extent(), area)) {
            left_ = (area.x - patch.x).to_int64();
            top_ = (area.y - patch.y).to_int64();
            part = Box::at({std::max<std::int64_t>(-left_, 0), std::max<std::int64_t>(-top_, 0)},
                           both->width.to_int64(), both->height.to_int64());
            part.left -= part.left % word_bits;
        } else {
            top_ = bitmap_.height();
        }
    }

    Word word(std::int64_t x, std::int64_t y) const {
        const std::int64_t row = top_ + y;
        return row >= 0 && row < bitmap_.height() ? word_at(bitmap_.row(row), left_ + x) : 0;
    }

    /// The cells from `x` to `end` as words, none past the patch, from a row that it covers. They
    /// are put in `spare` unless the bitmap has them as they are.
    std::span<const Word> words(std::int64_t x, std::int64_t end, std::int64_t y,
                                std::vector<Word>& spare) const {
        const std::span<const Word> row = bitmap_.row(top_ + y);
        std::int64_t first = left_ + x;
        if (first % word_bits == 0) {
            return row.subspan(first / word_bits, words_for(end - x));
        }
        spare.resize(words_for(end - x));
        for (Word& word : spare) {
            word = word_at(row, first);
            first += word_bits;
        }
        return spare;
    }

    /// Where the patch lies in the area, with `left` rounded down to a whole word.
    Box part;

private:
    const Bitmap& bitmap_;
    std::int64_t left_ = 0;
    std::int64_t top_ = 0;
};

std::uint64_t count_between(std::span<const Word> row, std::int64_t from, std::int64_t to) {
    const auto first = static_cast<std::size_t>(from / word_bits);
    const std::span<const Word> words = row.subspan(first, words_for(to) - first);
    std::uint64_t count = count_set_bits(words);
    if (from % word_bits != 0 || to % word_bits != 0) {
        const std::array outside = {words.front() & low_bits(from % word_bits),
                                    words.back() & ~low_bits(((to - 1) % word_bits) + 1)};
        count -= count_set_bits(outside);
    }
    return count;
}

void draw_cell_pixels(const Patch& patch, const Viewport& viewport,
                      std::span<std::uint8_t> pixels) {
    const PatchView view(patch, cells_under(viewport));
    std::vector<Word> spare;
    const std::int64_t rest = view.part.right - (view.part.right % word_bits);
    for (std::int64_t y = view.part.top; y < view.part.bottom; ++y) {
        const std::span<std::uint8_t> line = pixels.subspan(y * viewport.width, viewport.width);
        draw_words(view.words(view.part.left, rest, y, spare), line.data() + view.part.left);
        draw_cells(view.word(rest, y) & low_bits(view.part.right - rest), line.subspan(rest));
    }
}

/// For pixels of at most a word: counts in the fields of words that are aligned to the pixels.
template <unsigned PixelLevel>
void draw_fine_pixels(const Patch& patch, const Viewport& viewport,
                      std::span<std::uint8_t> pixels) {
    constexpr std::int64_t side = std::int64_t{1} << PixelLevel;
    constexpr std::int64_t per_word = word_bits / side;
    // Narrower fields would overflow before they had summed a whole pixel.
    constexpr std::int64_t rows_per_sum = PixelLevel >= 3 ? side : 1;

    const PatchView view(patch, cells_under(viewport));
    std::vector<Word> sums(words_for(view.part.right - view.part.left));
    std::vector<std::uint16_t> counts(sums.size() * per_word);
    const std::int64_t first_pixel = view.part.left / side;
    const std::int64_t pixel_count = (view.part.right - view.part.left + side - 1) / side;
    for (std::int64_t row = view.part.top / side; row * side < view.part.bottom; ++row) {
        std::ranges::fill(counts, 0);
        for (std::int64_t top = row * side; top < (row + 1) * side; top += rows_per_sum) {
            std::ranges::fill(sums, 0);
            for (std::int64_t y = top; y < top + rows_per_sum; ++y) {
                for (std::int64_t i = 0; i < std::ssize(sums); ++i) {
                    sums[i] +=
                        count_in_fields(view.word(view.part.left + (i * word_bits), y), PixelLevel);
                }
            }
            for (std::int64_t i = 0; i < std::ssize(sums); ++i) {
                for (std::int64_t field = 0; field < per_word && sums[i] != 0; ++field) {
                    counts[(i * per_word) + field] += (sums[i] >> (field * side)) & low_bits(side);
                }
            }
        }
        std::uint8_t* const line = &pixels[(row * viewport.width) + first_pixel];
        for (std::int64_t i = 0; i < pixel_count; ++i) {
            line[i] = pixel_shade(counts[i], PixelLevel);
        }
    }
}

void draw_coarse_pixels(const Patch& patch, const Viewport& viewport,
                        std::span<std::uint8_t> pixels) {
    // The borders of `count` pixels, in the bitmap's own coordinates and clamped to it.
    const auto borders = [&](const Integer& first, std::int32_t count, const Integer& origin,
                             std::int64_t size) {
        std::vector<std::int64_t> places;
        for (std::int64_t i = 0; i <= count; ++i) {
            const Integer place = ((first + i) << viewport.level) - origin;
            places.push_back(std::clamp<Integer>(place, 0, size).to_int64());
        }
        return places;
    };
    const Bitmap& bitmap = *patch.bitmap;
    const auto xs = borders(viewport.x, viewport.width, patch.x, bitmap.width());
    const auto ys = borders(viewport.y, viewport.height, patch.y, bitmap.height());
    const auto first = std::ranges::upper_bound(xs, xs.front()) - xs.begin() - 1;
    const auto last = std::ranges::lower_bound(xs, xs.back()) - xs.begin();
    std::vector<std::uint64_t> counts(xs.size());
    for (std::int64_t row = 0; row < viewport.height; ++row) {
        for (std::int64_t y = ys[row]; y < ys[row + 1]; ++y) {
            for (auto column = first; column < last; ++column) {
                counts[column] += count_between(bitmap.row(y), xs[column], xs[column + 1]);
            }
        }
        for (auto column = first; column < last; ++column) {
            pixels[(row * viewport.width) + column] =
                pixel_shade(std::exchange(counts[column], 0), viewport.level);
        }
    }
}

/// Calls `visit(word, x, y)` on each word of some rows, and keeps the spare bits clear.
template <class Visit>
void rewrite_words(Bitmap& bitmap, std::int64_t top, std::int64_t bottom, const Visit& visit) {
    const Word last_mask = low_bits(((bitmap.width() - 1) % word_bits) + 1);
    for (std::int64_t y = top; y < bottom && bitmap.width() > 0; ++y) {
        const std::span<Word> row = bitmap.row(y);
        for (std::int64_t i = 0; i < std::ssize(row); ++i) {
            visit(row[i], i * word_bits, y);
        }
        row.back() &= last_mask;
    }
}

} // namespace

Patch Patch::blank(const Rect& area) {
    return {std::make_shared<Bitmap>(area.width.to_int64(), area.height.to_int64()), area.x,
            area.y};
}

bool Patch::empty() const {
    return all_dead(bitmap->words());
}

Integer Patch::population() const {
    return count_set_bits(bitmap->words());
}

std::optional<Rect> Patch::bounds() const {
    std::int64_t top = 0;
    std::int64_t bottom = bitmap->width() > 0 ? bitmap->height() : 0;
    while (top < bottom && all_dead(bitmap->row(top))) {
        ++top;
    }
    if (top == bottom) {
        return std::nullopt;
    }
    while (all_dead(bitmap->row(bottom - 1))) {
        --bottom;
    }
    // Only the words outside the bounds so far are read, so a full board costs next to nothing.
    std::int64_t left = bitmap->width();
    std::int64_t right = 0;
    for (std::int64_t at = top; at < bottom && (left > 0 || right < bitmap->width()); ++at) {
        const std::span<const Word> row = bitmap->row(at);
        for (std::int64_t i = 0; i * word_bits < left; ++i) {
            if (row[i] != 0) {
                left = std::min(left, (i * word_bits) + std::countr_zero(row[i]));
            }
        }
        for (std::int64_t i = std::ssize(row); i * word_bits > right; --i) {
            if (row[i - 1] != 0) {
                right = std::max(right, (i * word_bits) - std::countl_zero(row[i - 1]));
            }
        }
    }
    return Rect{x + left, y + top, right - left, bottom - top};
}

bool Patch::get(const Integer& cell_x, const Integer& cell_y) const {
    return covers(extent(), cell_x, cell_y) &&
           bitmap->get((cell_x - x).to_int64(), (cell_y - y).to_int64());
}

void Patch::draw(const Viewport& viewport, std::span<std::uint8_t> pixels) const {
    static constexpr std::array fine = {
        draw_cell_pixels,    draw_fine_pixels<1>, draw_fine_pixels<2>, draw_fine_pixels<3>,
        draw_fine_pixels<4>, draw_fine_pixels<5>, draw_fine_pixels<6>};
    (viewport.level < fine.size() ? fine[viewport.level] : draw_coarse_pixels)(*this, viewport,
                                                                               pixels);
}

void Patch::paint_onto(const Patch& target) const {
    const PatchView view(*this, target.extent());
    rewrite_words(*target.bitmap, view.part.top, view.part.bottom,
                  [&](Word& word, std::int64_t left, std::int64_t row) {
                      if (left >= view.part.left && left < view.part.right) {
                          word |= view.word(left, row);
                      }
                  });
}

void Patch::for_each_tile(const Rect& frame, const TileVisitor& visit) const {
    const PatchView view(*this, frame);
    Tile tile;
    std::uint64_t visited = 0;
    for (std::int64_t top = view.part.top - (view.part.top % word_bits); top < view.part.bottom;
         top += word_bits) {
        for (std::int64_t left = view.part.left; left < view.part.right; left += word_bits) {
            check_limits_at(++visited);
            for (std::int64_t row = 0; row < word_bits; ++row) {
                tile[row] = view.word(left, top + row);
            }
            if (!all_dead(tile)) {
                visit(left, top, tile);
            }
        }
    }
}

void Patch::for_each_span(const Rect& frame, const SpanVisitor& visit) const {
    const PatchView view(*this, frame);
    std::vector<Word> spare;
    for (std::int64_t row = view.part.top; row < view.part.bottom; ++row) {
        const std::span<const Word> words = view.words(view.part.left, view.part.right, row, spare);
        if (!all_dead(words)) {
            visit(view.part.left, row, words);
        }
    }
}

Patch Patch::transposed() const {
    Patch result = blank({y, x, bitmap->height(), bitmap->width()});
    for_each_tile(extent(), [&](std::int64_t left, std::int64_t top, Tile tile) {
        transpose_square(tile);
        for (std::int64_t row = 0; row < std::min(word_bits, bitmap->width() - left); ++row) {
            result.bitmap->row(left + row)[top / word_bits] = tile[row];
        }
    });
    return result;
}

Patch Patch::flipped_x() const {
    const std::int64_t width = bitmap->width();
    Patch result = blank({1 - x - width, y, width, bitmap->height()});
    rewrite_words(*result.bitmap, 0, bitmap->height(),
                  [&](Word& word, std::int64_t left, std::int64_t row) {
                      word = mirror_word(word_at(bitmap->row(row), width - left - word_bits));
                  });
    return result;
}

Patch Patch::flipped_y() const {
    const std::int64_t height = bitmap->height();
    Patch result = blank({x, 1 - y - height, bitmap->width(), height});
    for (std::int64_t row = 0; row < height; ++row) {
        std::ranges::copy(bitmap->row(row), result.bitmap->row(height - 1 - row).begin());
    }
    return result;
}

Patch combine(SetOperation operation, const Patch& a, const Patch& b, const Rect& area) {
    const PatchView first(a, area);
    const PatchView second(b, area);
    Patch result = Patch::blank(area);
    rewrite_words(*result.bitmap, 0, result.bitmap->height(),
                  [&](Word& word, std::int64_t x, std::int64_t y) {
                      word = combine_bits(operation, first.word(x, y), second.word(x, y));
                  });
    return result;
}

bool agree_in(const Patch& a, const Patch& b, const Rect& area) {
    const PatchView first(a, area);
    const PatchView second(b, area);
    const std::int64_t width = area.width.to_int64();
    const std::int64_t height = area.height.to_int64();
    for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; x += word_bits) {
            if (((first.word(x, y) ^ second.word(x, y)) & low_bits(width - x)) != 0) {
                return false;
            }
        }
    }
    return true;
}

} // namespace vivace::detail
