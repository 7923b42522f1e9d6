#include "format/image/raster.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "format/pbm/pbm.hpp"

namespace vivace::detail {
namespace {

constexpr std::int64_t longest_image_side = 1'000'000;
constexpr std::int64_t most_image_pixels = std::int64_t{1} << 30U;
constexpr std::string_view image_limits = "1,000,000 a side and 32,768 x 32,768 in all";

bool is_within_image_limits(std::int64_t width, std::int64_t height) {
    return std::max(width, height) <= longest_image_side && width * height <= most_image_pixels;
}

bool lies_on_its_side(const PixelLayout& layout) {
    return layout.orientation >= 5;
}

double least_bright_level(const PixelLayout& layout, std::optional<double> threshold) {
    if (threshold.value_or(0) < 1) {
        return threshold.value_or(0.5) * layout.white;
    }
    // Half a step lower, so that a level counts as the whole number nearest to it.
    return (*threshold - 0.5) * (layout.holds_numbers ? 1 : layout.white / 255.0);
}

/// The board, lying as the image is stored.
Bitmap board_for_image(const PixelLayout& layout, const Input& input) {
    const ReadOptions& options = input.options;
    check_image_size(layout, input);
    const bool is_turned = lies_on_its_side(layout);
    const std::int64_t across = is_turned ? layout.height : layout.width;
    const std::int64_t down = is_turned ? layout.width : layout.height;
    const std::int64_t width = options.image.width != 0 ? options.image.width : across;
    const std::int64_t height = std::max<std::int64_t>(((down * width) + (across / 2)) / across, 1);
    if (!is_within_image_limits(width, height)) {
        input.fail(
            fmt::format("it would be {} x {} cells, but the limit is {}; lower the `width` option",
                        width, height, image_limits));
    }
    const std::int64_t columns = is_turned ? height : width;
    const std::int64_t rows = is_turned ? width : height;
    const double boards = layout.orientation == 1 ? 1 : 3; // Turning makes copies.
    const auto buffers = static_cast<double>(4 * sizeof(double) * (layout.width + columns));
    check_memory(fmt::format("a {}x{} board", width, height),
                 (boards * Bitmap::bytes_needed(columns, rows)) + buffers, options.memory,
                 "scale it down with the `width` option");
    return {columns, rows};
}

/// Visits each of `cells` that pixel `index` of `pixels` overlaps. A pixel is `cells` units long,
/// and a cell `pixels`, so overlaps are whole numbers.
template <class Visit>
void for_each_overlap(std::int64_t index, std::int64_t pixels, std::int64_t cells, Visit visit) {
    const std::int64_t end = (index + 1) * cells;
    for (std::int64_t at = index * cells, cell = at / pixels; at < end; ++cell) {
        const std::int64_t next = std::min(end, (cell + 1) * pixels);
        visit(cell, static_cast<double>(next - at), next == (cell + 1) * pixels);
        at = next;
    }
}

} // namespace

void check_image_options(const ImageOptions& options) {
    const double threshold = options.threshold.value_or(0);
    if (std::isnan(threshold) || threshold < 0 || threshold > 65'535) {
        throw Error(fmt::format("the `threshold` option: {} is no level; give one such as 128, or "
                                "a share such as 0.5",
                                threshold));
    }
    if (options.width < 0 || options.width > longest_image_side) {
        throw Error("the `width` option: give 1 to 1,000,000 cells");
    }
}

void check_image_size(const PixelLayout& layout, const Input& input) {
    if (layout.width < 1 || layout.height < 1) {
        input.fail("the image has no pixels");
    }
    if (!is_within_image_limits(layout.width, layout.height)) {
        input.fail(fmt::format(
            "the image is {} x {} pixels, but the limit is {}; scale it down, or save it as PBM",
            layout.width, layout.height, image_limits));
    }
}

int exif_orientation(std::string_view exif) {
    constexpr std::uint64_t orientation_tag = 0x112;
    constexpr std::uint64_t entry_bytes = 12;
    const auto number = [&](std::uint64_t at, std::uint64_t bytes) {
        std::uint64_t value = 0;
        for (std::uint64_t n = 0; n < bytes && at + bytes <= exif.size(); ++n) {
            const std::uint64_t place = exif.starts_with("II") ? bytes - 1 - n : n;
            value = (value << 8U) | static_cast<std::uint8_t>(exif[at + place]);
        }
        return value;
    };
    const std::uint64_t directory = number(4, 4);
    for (std::uint64_t index = 0; index < number(directory, 2); ++index) {
        const std::uint64_t entry = directory + 2 + (index * entry_bytes);
        const std::uint64_t value = number(entry + 8, 2);
        if (number(entry, 2) == orientation_tag && value >= 1 && value <= 8) {
            return static_cast<int>(value);
        }
    }
    return 1;
}

Raster::Raster(const PixelLayout& layout, const Input& input)
    : layout_(layout), is_dithered_(input.options.image.dither),
      is_bright_alive_(layout.holds_numbers != input.options.image.invert),
      is_all_or_nothing_(layout.holds_numbers && !input.options.image.threshold && !is_dithered_),
      cut_(least_bright_level(layout, input.options.image.threshold)),
      cells_(board_for_image(layout, input)), levels_(layout.width), narrowed_(cells_.width()),
      sums_(cells_.width()), errors_(cells_.width() + 2), errors_below_(cells_.width() + 2) {
    if (!layout.holds_numbers && input.options.image.threshold > 255) {
        input.fail("its levels go from 0 to 255; lower the `threshold` option");
    }
}

void Raster::measure(std::span<const std::uint8_t> row) {
    const double white = layout_.white;
    const double paper = is_bright_alive_ ? 0 : white;
    for (std::size_t x = 0; x < levels_.size(); ++x) {
        const auto sample = [&](int channel) -> double {
            return layout_.sample(row, (x * layout_.channels) + channel);
        };
        // The weights of ITU-R BT.601.
        double level =
            layout_.channels < 3
                ? sample(0)
                : ((19595 * sample(0)) + (38470 * sample(1)) + (7471 * sample(2))) / 65536;
        if (layout_.channels % 2 == 0) {
            level = paper + ((level - paper) * sample(layout_.channels - 1) / white);
        }
        levels_[x] = is_all_or_nothing_ && level > 0 ? white : level;
    }
}

void Raster::add_row(std::span<const std::uint8_t> row) {
    measure(row);
    if (cells_.width() == layout_.width && cells_.height() == layout_.height) {
        return decide_row(levels_);
    }
    check_limits();
    std::ranges::fill(narrowed_, 0);
    for (std::int64_t x = 0; x < layout_.width; ++x) {
        for_each_overlap(x, layout_.width, cells_.width(), [&](auto cell, double length, bool) {
            narrowed_[cell] += length * levels_[x];
        });
    }
    const auto cell_area = static_cast<double>(layout_.width * layout_.height);
    const auto gather = [&](std::int64_t, double length, bool completes_row) {
        for (std::size_t x = 0; x < sums_.size(); ++x) {
            sums_[x] = (sums_[x] + (length * narrowed_[x])) / (completes_row ? cell_area : 1);
        }
        if (completes_row) {
            decide_row(sums_);
            std::ranges::fill(sums_, 0);
        }
    };
    for_each_overlap(rows_read_++, layout_.height, cells_.height(), gather);
}

void Raster::decide_row(std::span<const double> levels) {
    check_limits();
    const std::span<Word> words = cells_.row(rows_decided_++);
    for (std::size_t x = 0; x < levels.size(); ++x) {
        const bool is_bright = is_dithered_ ? dither(x, levels[x]) : levels[x] >= cut_;
        words[x / word_bits] |= Word{is_bright == is_bright_alive_} << (x % word_bits);
    }
    if (is_dithered_) {
        errors_.swap(errors_below_);
        std::ranges::fill(errors_below_, 0);
    }
}

bool Raster::dither(std::size_t x, double level) {
    // From -1 to 1, so that the threshold is the level at which half of the cells live.
    const double span = level < cut_ ? cut_ : layout_.white - cut_;
    const double tone = (span > 0 ? (level - cut_) / span : 1) + errors_[x + 1];
    const double sixteenth = (tone - (tone >= 0 ? 1 : -1)) / 16;
    errors_[x + 2] += 7 * sixteenth;
    errors_below_[x] += 3 * sixteenth;
    errors_below_[x + 1] += 5 * sixteenth;
    errors_below_[x + 2] += sixteenth;
    return tone >= 0;
}

Pattern Raster::board() && {
    const bool is_turned = lies_on_its_side(layout_);
    const Grid grid =
        is_turned ? Grid(cells_.height(), cells_.width()) : Grid(cells_.width(), cells_.height());
    Cells cells(std::move(cells_));
    if (is_turned) {
        cells = cells.transposed();
    }
    // Exif counts the corner that comes first: top left, top right, bottom right, bottom left.
    const int corner = (layout_.orientation - 1) % 4;
    if (corner == 1 || corner == 2) {
        cells = cells.flipped_x().translated(grid.width() - 1, 0);
    }
    if (corner >= 2) {
        cells = cells.flipped_y().translated(0, grid.height() - 1);
    }
    return board_under({.grid = grid}, std::move(cells));
}

} // namespace vivace::detail
