#include <csetjmp>
#include <memory>
#include <new>

#include <png.h>

#include "core/system/memory.hpp"
#include "core/work.hpp"
#include "render/encoders.hpp"

namespace vivace::detail {
namespace {

void append_png_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    try {
        static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + count);
        return;
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): reported below, by a jump
    }
    png_error(png, "out of memory");
}

/// libpng fails by `longjmp`, so this function holds nothing that has a destructor.
/// Returns false if it failed.
bool run_libpng(png_structp png, png_infop info, Picture& picture, const Palette& palette,
                Sink& sink) {
    auto& bytes = *static_cast<std::string*>(png_get_io_ptr(png));
    std::array<png_color, PNG_MAX_PALETTE_LENGTH> colours{};
    for (std::size_t index = 0; index < palette.size(); ++index) {
        colours[index] = {palette[index].red, palette[index].green, palette[index].blue};
    }
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports errors no other way.
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    png_set_IHDR(png, info, picture.width(), picture.height(), 8, PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colours.data(), static_cast<int>(palette.size()));
    // On a soup, zlib's higher levels take several times as long for a few percent.
    png_set_compression_level(png, 4);
    png_write_info(png, info);
    for (std::int32_t y = 0; y < picture.height(); ++y) {
        check_limits();
        png_write_row(png, picture.row(y).data());
        sink.write(bytes); // Not from the callback, since nothing may be thrown through C.
        bytes.clear();
    }
    png_write_end(png, info);
    return true;
}

} // namespace

void write_png(Picture& picture, const Palette& palette, Sink& sink) {
    // libpng's own handlers print.
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp failed, png_const_charp) { png_longjmp(failed, 1); },
        [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
    std::string bytes;
    png_set_write_fn(png, &bytes, append_png_bytes, [](png_structp) {});
    const auto destroy = [&info](png_structp held) { png_destroy_write_struct(&held, &info); };
    const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);
    if (info == nullptr || !run_libpng(png, info, picture, palette, sink)) {
        refuse_out_of_memory("the picture", "give a smaller scale");
    }
    sink.write(bytes);
}

} // namespace vivace::detail
