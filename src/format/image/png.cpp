/// PNG, through libpng. Of an animated one, this is the image that stands for it.

#include <array>
#include <csetjmp>
#include <new>

#include <png.h>

#include "core/work.hpp"
#include "format/image/image.hpp"

namespace vivace::detail {
namespace {

class PngDecoder {
public:
    explicit PngDecoder(ImageFile& file)
        : file_(file), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                                   [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Pattern decode() {
        PixelLayout layout = read_header();
        int passes = 1;
        call([&] {
            png_set_expand(png_); // Palettes, depths below 8, and a transparent colour.
            passes = png_set_interlace_handling(png_);
            png_read_update_info(png_, info_);
        });
        layout.channels = png_get_channels(png_, info_);
        layout.white = png_get_bit_depth(png_, info_) == 16 ? 65'535 : 255;
        Raster raster(layout, file_.input());
        const std::size_t row_bytes = layout.row_bytes();
        if (passes > 1) {
            file_.require_room_for(layout, static_cast<int>(row_bytes / layout.width));
        }
        std::vector<std::uint8_t> rows(row_bytes * (passes > 1 ? layout.height : 1));
        for (int pass = 1; pass <= passes; ++pass) {
            for (std::int64_t y = 0; y < layout.height; ++y) {
                const auto row = std::span(rows).subspan(passes > 1 ? y * row_bytes : 0, row_bytes);
                check_limits();
                call([&] { png_read_row(png_, row.data(), nullptr); });
                if (pass == passes) {
                    raster.add_row(row);
                }
            }
        }
        if (is_animated_) {
            file_.input().note(
                "took the still of this animated PNG; for its frames, convert it to GIF");
        }
        return std::move(raster).board();
    }

private:
    PixelLayout read_header() {
        if (info_ == nullptr) {
            throw std::bad_alloc();
        }
        call([&] {
            png_set_read_fn(png_, this, on_read);
            png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours has a message.
            // Texts and profiles are skipped, since they can unpack to any size.
            constexpr std::array<png_byte, 5> exif{"eXIf"};
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
            png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, exif.data(), 1);
            png_read_info(png_, info_);
        });
        PixelLayout layout{png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
        check_image_size(layout, file_.input());
        png_bytep exif = nullptr;
        if (png_uint_32 size = 0; png_get_eXIf_1(png_, info_, &size, &exif) != 0) {
            layout.orientation = exif_orientation({reinterpret_cast<const char*>(exif), size});
        }
        return layout;
    }

    /// libpng fails by `longjmp`, so `action` must hold nothing that has a destructor.
    template <class Action>
    void call(const Action& action) {
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports errors no other way.
        if (setjmp(png_jmpbuf(png_)) != 0) {
            file_.fail(cause_.data());
        }
        action();
    }

    static void on_error(png_structp png, png_const_charp message) {
        auto& cause = static_cast<PngDecoder*>(png_get_error_ptr(png))->cause_;
        std::string_view(message).copy(cause.data(), cause.size() - 1);
        png_longjmp(png, 1);
    }

    static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
        auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
        constexpr png_uint_32 animation_control = 0x6163544c; // acTL
        self.is_animated_ = self.is_animated_ || png_get_io_chunk_type(png) == animation_control;
        if (self.file_.read({bytes, count}) < count) {
            png_error(png, "no more bytes");
        }
    }

    ImageFile& file_;
    std::array<char, 128> cause_{};
    bool is_animated_ = false;
    png_structp png_;
    png_infop info_;
};

} // namespace

void decode_png(ImageFile& file) {
    if (file.input().wants_next()) {
        file.add(PngDecoder(file).decode());
    }
}

} // namespace vivace::detail
