#include "render/gif.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <gif_lib.h>

#include "core/system/memory.hpp"
#include "core/work.hpp"

namespace vivace::detail {

GifWriter::GifWriter(Sink& sink, std::int32_t width, std::int32_t height, const Palette& palette,
                     double frames_per_second)
    : sink_(sink), delay_(static_cast<int>(std::lround(100 / frames_per_second))),
      shown_(static_cast<std::size_t>(width) * height, ink::unchanged),
      file_(EGifOpen(this, on_bytes, nullptr)) {
    check(file_ ? GIF_OK : GIF_ERROR);
    std::vector<GifColorType> colours(palette.size());
    std::ranges::transform(palette, colours.begin(), [](Colour colour) {
        return GifColorType{colour.red, colour.green, colour.blue};
    });
    const ColorMapObject map{static_cast<int>(colours.size()), std::countr_zero(colours.size()),
                             false, colours.data()};
    EGifSetGifVersion(file_.get(), true);
    check(EGifPutScreenDesc(file_.get(), width, height, 8, ink::background, &map));

    constexpr std::string_view loop_extension = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file_.get(), loop_extension.size(), loop_extension.data()));
    check(EGifPutExtensionBlock(file_.get(), for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(file_.get()));
}

void GifWriter::add_frame(Picture& picture) {
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, delay_, ink::unchanged};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check(
        EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
    check(EGifPutImageDesc(file_.get(), 0, 0, picture.width(), picture.height(), false, nullptr));

    std::vector<Ink> changes(picture.width());
    auto shown = shown_.begin();
    for (std::int32_t y = 0; y < picture.height(); ++y) {
        check_limits();
        const std::span<const Ink> row = picture.row(y);
        std::ranges::transform(
            row, std::span(shown, row.size()), changes.begin(),
            [](Ink now, Ink before) { return now == before ? ink::unchanged : now; });
        shown = std::ranges::copy(row, shown).out;
        check(EGifPutLine(file_.get(), changes.data(), picture.width()));
    }
}

void GifWriter::finish() {
    check(EGifCloseFile(file_.release(), nullptr));
}

void GifWriter::Closer::operator()(GifFileType* file) const {
    EGifCloseFile(file, nullptr);
}

int GifWriter::on_bytes(GifFileType* file, const unsigned char* bytes, int count) {
    auto& writer = *static_cast<GifWriter*>(file->UserData);
    try {
        writer.sink_.write({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
        return count;
    } catch (...) {
        writer.failure_ = std::current_exception();
        return 0;
    }
}

void GifWriter::check(int status) const {
    // giflib ignores some failed writes, so its status is not enough.
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (status != GIF_OK) {
        refuse_out_of_memory("the animation", "give a smaller scale");
    }
}

} // namespace vivace::detail
