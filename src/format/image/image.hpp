/// Images as sources. A decoder takes bytes from an `ImageFile`, passes the rows of each picked
/// image through a `Raster`, and hands back the board.
#pragma once

#include <exception>
#include <span>
#include <string_view>
#include <utility>

#include "format/formats.hpp"
#include "format/image/raster.hpp"

namespace vivace::detail {

class ImageFile {
public:
    ImageFile(Input& input, Format format) : input_(input), format_(format) {}

    Input& input() const { return input_; }

    /// Fills `buffer`, unless the bytes end or fail first, and says how much. Decoders are C, so
    /// what the reading throws is held back for `fail`.
    std::size_t read(std::span<std::uint8_t> buffer) noexcept;
    /// `cause` is the decoder's own.
    [[noreturn]] void fail(std::string_view cause) const;
    /// For a decoder that cannot go row by row.
    void require_room_for(const PixelLayout& layout, int bytes_per_pixel) const;
    void add(Pattern board) { input_.add({std::move(board), format_}); }

private:
    Input& input_;
    Format format_;
    std::exception_ptr failure_;
    bool has_run_out_ = false;
};

Loaded read_images(Input& input, const FormatEntry& entry);

/// For what was not read as an image: applies `options.image` to PBM, and else remarks on them.
void apply_image_options(Loaded& loaded, const Input& input);

} // namespace vivace::detail
