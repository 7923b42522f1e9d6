/// GIF, through giflib. Each frame is an image: what a browser shows once it has drawn that frame
/// over those before.

#include <algorithm>
#include <array>
#include <memory>

#include <gif_lib.h>

#include "core/work.hpp"
#include "format/image/image.hpp"

namespace vivace::detail {
namespace {

class GifDecoder {
public:
    explicit GifDecoder(ImageFile& file) : file_(file) {
        int error = 0;
        gif_.reset(DGifOpen(&file, on_read, &error));
        if (!gif_) {
            fail(error);
        }
    }

    void decode() {
        // Many files lack the mark of their end.
        for (GifRecordType record{}; !file_.input().bytes.peek(1).empty();) {
            check(DGifGetRecordType(gif_.get(), &record));
            if (record == EXTENSION_RECORD_TYPE) {
                read_extension();
            } else if (record == IMAGE_DESC_RECORD_TYPE) {
                read_frame();
            } else {
                break;
            }
        }
    }

private:
    using Pixel = std::array<std::uint8_t, 4>;
    struct Closer {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };
    static constexpr GraphicsControlBlock plain{DISPOSE_DO_NOT, false, 0, NO_TRANSPARENT_COLOR};

    void read_extension() {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(gif_.get(), &code, &block));
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
            check(DGifExtensionToGCB(block[0], block + 1, &control_));
        }
        while (block != nullptr) {
            check(DGifGetExtensionNext(gif_.get(), &block));
        }
    }

    void read_frame() {
        check(DGifGetImageHeader(gif_.get()));
        const GifImageDesc& frame = gif_->Image;
        if (is_done_) {
            file_.input().wants_next();
            for (GifByteType* block = line_.data(); block != nullptr;) {
                check(DGifGetCodeNext(gif_.get(), &block));
            }
            return;
        }
        if (canvas_.empty()) {
            layout_ = {std::max(gif_->SWidth, frame.Left + frame.Width),
                       std::max(gif_->SHeight, frame.Top + frame.Height), 4};
            file_.require_room_for(layout_, 2 * sizeof(Pixel));
            canvas_.resize(layout_.width * layout_.height);
        }
        // What the frame leaves behind, unless that is itself.
        std::vector<Pixel> left;
        const bool is_restored = control_.DisposalMode == DISPOSE_PREVIOUS;
        for (int y = 0; y < frame.Height && is_restored; ++y) {
            std::ranges::copy(covered(y), std::back_inserter(left));
        }
        draw_frame();
        if (file_.input().wants_next()) {
            take_canvas();
        }
        const bool is_removed = is_restored || control_.DisposalMode == DISPOSE_BACKGROUND;
        for (int y = 0; y < frame.Height && is_removed; ++y) {
            const std::span<Pixel> row = covered(y);
            for (std::size_t x = 0; x < row.size(); ++x) {
                row[x] = is_restored ? left[(y * row.size()) + x] : Pixel{};
            }
        }
        control_ = plain;
    }

    /// The pixels of the canvas under row `y` of the frame.
    std::span<Pixel> covered(int y) {
        const GifImageDesc& frame = gif_->Image;
        if (frame.Top + y >= layout_.height || frame.Left >= layout_.width) {
            return {};
        }
        return std::span(canvas_).subspan(
            ((frame.Top + y) * layout_.width) + frame.Left,
            std::min<std::int64_t>(frame.Width, layout_.width - frame.Left));
    }

    void draw_frame() {
        const GifImageDesc& frame = gif_->Image;
        const ColorMapObject* palette = frame.ColorMap ? frame.ColorMap : gif_->SColorMap;
        if (palette == nullptr || frame.Width == 0 || frame.Height == 0) {
            file_.fail("a frame has no colours or no pixels");
        }
        // Interlaced rows come as 0, 8, 16..., then 4, 12..., then 2, 6..., then the odd ones.
        for (int first = 0, step = frame.Interlace ? 8 : 1;; first = step / 2) {
            for (int y = first; y < frame.Height; y += step) {
                check_limits();
                check(DGifGetLine(gif_.get(), line_.data(), frame.Width));
                draw_line(covered(y), *palette);
            }
            if (step <= 2) {
                return;
            }
            step = first == 0 ? step : first;
        }
    }

    void draw_line(std::span<Pixel> row, const ColorMapObject& palette) const {
        for (std::size_t x = 0; x < row.size(); ++x) {
            if (const int index = line_[x]; index != control_.TransparentColor) {
                const GifColorType colour =
                    index < palette.ColorCount ? palette.Colors[index] : GifColorType{};
                row[x] = {colour.Red, colour.Green, colour.Blue, 255};
            }
        }
    }

    void take_canvas() {
        Raster raster(layout_, file_.input());
        for (std::int64_t y = 0; y < layout_.height; ++y) {
            raster.add_row({reinterpret_cast<const std::uint8_t*>(&canvas_[y * layout_.width]),
                            layout_.row_bytes()});
        }
        file_.add(std::move(raster).board());
        is_done_ = file_.input().options.pick != every_pattern;
    }

    static int on_read(GifFileType* gif, GifByteType* bytes, int count) {
        auto& file = *static_cast<ImageFile*>(gif->UserData);
        return static_cast<int>(file.read({bytes, static_cast<std::size_t>(count)}));
    }

    void check(int status) const {
        if (status != GIF_OK) {
            fail(gif_->Error);
        }
    }

    [[noreturn]] void fail(int error) const {
        const char* cause = GifErrorString(error);
        file_.fail(cause ? cause : "a block is malformed");
    }

    ImageFile& file_;
    std::unique_ptr<GifFileType, Closer> gif_;
    PixelLayout layout_;
    std::vector<Pixel> canvas_;
    std::vector<GifPixelType> line_ = std::vector<GifPixelType>(65'536);
    GraphicsControlBlock control_ = plain;
    /// The frames that are left need only be counted.
    bool is_done_ = false;
};

} // namespace

void decode_gif(ImageFile& file) {
    GifDecoder(file).decode();
}

} // namespace vivace::detail
