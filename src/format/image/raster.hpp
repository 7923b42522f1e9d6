/// From rows of pixels to a board, whichever decoder they come from.
///
/// Each pixel becomes a level of grey, on paper of the colour that is dead. Levels are averaged
/// over the area of each cell, and a cell is bright or dark by the threshold. With dithering, what
/// that rounds away goes to the cells not yet decided (Floyd and Steinberg). Only a few rows are
/// held, so an image takes the memory of its board, which is turned upright at the end.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "format/input.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

struct PixelLayout {
    std::int64_t width = 0;
    std::int64_t height = 0;
    /// Grey; grey and alpha; red, green and blue; or those and alpha.
    int channels = 1;
    /// The highest sample. Above 255 each takes two bytes, the high one first.
    int white = 255;
    /// The pixels are numbers, of which 0 is dead.
    bool holds_numbers = false;
    /// Exif's tag, from 1 to 8.
    int orientation = 1;

    std::size_t row_bytes() const {
        return static_cast<std::size_t>(width * channels * (white > 255 ? 2 : 1));
    }
    int sample(std::span<const std::uint8_t> row, std::size_t index) const {
        return white > 255 ? (row[2 * index] << 8U) | row[(2 * index) + 1] : row[index];
    }
};

/// Throws `Error` on options that would suit no image.
void check_image_options(const ImageOptions& options);
/// Throws `Error` if an image of this size is empty or beyond the limits.
void check_image_size(const PixelLayout& layout, const Input& input);

/// The orientation in Exif data, which starts with a TIFF header. 1 if there is none.
int exif_orientation(std::string_view exif);

class Raster {
public:
    /// Throws `Error` if the image or its board is beyond the limits.
    Raster(const PixelLayout& layout, const Input& input);

    /// From the top, as they are stored.
    void add_row(std::span<const std::uint8_t> row);
    Pattern board() &&;

private:
    void measure(std::span<const std::uint8_t> row);
    void decide_row(std::span<const double> levels);
    bool dither(std::size_t x, double level);

    PixelLayout layout_;
    bool is_dithered_;
    bool is_bright_alive_;
    /// Every number but 0 counts as white.
    bool is_all_or_nothing_;
    /// The least level that is bright.
    double cut_;
    Bitmap cells_;
    std::int64_t rows_read_ = 0;
    std::int64_t rows_decided_ = 0;
    /// One for each pixel of a row.
    std::vector<double> levels_;
    // One for each cell of a row.
    std::vector<double> narrowed_, sums_, errors_, errors_below_;
};

} // namespace vivace::detail
