#include "format/image/image.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "core/text/printable.hpp"
#include "core/work.hpp"
#include "pattern/states.hpp"

namespace vivace::detail {

std::size_t ImageFile::read(std::span<std::uint8_t> buffer) noexcept try {
    const std::string_view ready = input_.bytes.peek(buffer.size()).substr(0, buffer.size());
    std::ranges::copy(ready, buffer.begin());
    input_.bytes.skip(ready.size());
    has_run_out_ = ready.size() < buffer.size();
    return ready.size();
} catch (...) {
    failure_ = std::current_exception();
    return 0;
}

void ImageFile::fail(std::string_view cause) const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    Work().throw_if_stopped();
    input_.fail(
        fmt::format("the image {}; fetch or save it again",
                    has_run_out_ ? "is cut off" : "cannot be decoded (" + printable(cause) + ")"));
}

void ImageFile::require_room_for(const PixelLayout& layout, int bytes_per_pixel) const {
    check_image_size(layout, input_);
    check_memory(fmt::format("decoding {}x{} pixels", layout.width, layout.height),
                 static_cast<double>(layout.width * layout.height * bytes_per_pixel),
                 input_.options.memory);
}

Loaded read_images(Input& input, const FormatEntry& entry) {
    ImageFile file(input, entry.format);
    entry.decode(file);
    Loaded first = input.finish("image");
    if (first.count == 1 && input.options.image == ImageOptions() && !first.pattern.bounds()) {
        input.note(
            "no pixel makes a live cell; try the `invert` option, or set the `threshold` option");
    }
    first.left_out = {"the image itself"};
    return first;
}

void apply_image_options(Loaded& loaded, const Input& input) {
    if (input.options.image == ImageOptions() || is_image(loaded.format) || loaded.mark) {
        return;
    }
    if (loaded.format != Format::pbm) {
        input.note("it is no image, so the options for images do nothing");
        return;
    }
    loaded.left_out.emplace_back("the image itself");
    const Grid grid = loaded.pattern.grid();
    Raster raster({.width = grid.width(), .height = grid.height(), .white = 1}, input);
    const StateRows rows(PatternAccess::take_cells(loaded.pattern),
                         {0, 0, grid.width(), grid.height()});
    std::vector<std::uint8_t> row(grid.width());
    for (std::int64_t y = 0; y < grid.height(); ++y) {
        rows.get_row(y, row);
        std::ranges::transform(row, row.begin(), std::logical_not());
        raster.add_row(row);
    }
    Pattern board = std::move(raster).board();
    if (const Grid& size = board.grid(); size.width() != grid.width()) {
        const bool wraps = grid.topology() == Grid::Topology::torus;
        loaded.pattern.set_grid({size.width(), size.height(), wraps ? Edges::wrap : Edges::dead});
    }
    PatternAccess::set_cells(loaded.pattern, PatternAccess::take_cells(board));
}

} // namespace vivace::detail
