/// JPEG, through libjpeg.

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// It needs the one above.
#include <jerror.h>

#include "core/work.hpp"
#include "format/image/image.hpp"

namespace vivace::detail {
namespace {

class JpegDecoder {
public:
    explicit JpegDecoder(ImageFile& file) : file_(file) {
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = give_up;
        errors_.emit_message = on_message;
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.fill_input_buffer = refill;
        source_.skip_input_data = skip;
        source_.resync_to_restart = jpeg_resync_to_restart;
        progress_.progress_monitor = watch_scans;
    }
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

    Pattern decode() {
        call([&] {
            jpeg_create_decompress(&jpeg_);
            jpeg_.src = &source_;
            jpeg_.progress = &progress_;
            jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xFFFF);
            jpeg_read_header(&jpeg_, TRUE);
        });
        const PixelLayout layout{.width = jpeg_.image_width,
                                 .height = jpeg_.image_height,
                                 .channels = jpeg_.num_components == 1 ? 1 : 3,
                                 .orientation = orientation()};
        Raster raster(layout, file_.input());
        if (jpeg_has_multiple_scans(&jpeg_) == TRUE) {
            file_.require_room_for(layout, 2 * jpeg_.num_components);
        }
        if (jpeg_.out_color_space == JCS_UNKNOWN) {
            file_.fail("its colours are of no known kind");
        }
        call([&] { jpeg_start_decompress(&jpeg_); });
        std::vector<std::uint8_t> row(layout.width * jpeg_.output_components);
        for (std::int64_t y = 0; y < layout.height; ++y) {
            JSAMPROW start = row.data();
            call([&] { jpeg_read_scanlines(&jpeg_, &start, 1); });
            // Files hold inks as Photoshop does: 255 is none.
            for (std::size_t at = 0; jpeg_.out_color_space == JCS_CMYK && at < layout.row_bytes();
                 ++at) {
                const std::size_t pixel = at / 3 * 4;
                row[at] = static_cast<std::uint8_t>(
                    ((row[pixel + (at % 3)] * row[pixel + 3]) + 127) / 255);
            }
            raster.add_row(row);
        }
        return std::move(raster).board();
    }

private:
    int orientation() const {
        constexpr std::string_view heading{"Exif\0\0", 6};
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker; marker = marker->next) {
            const std::string_view data(reinterpret_cast<char*>(marker->data), marker->data_length);
            if (data.starts_with(heading)) {
                return exif_orientation(data.substr(heading.size()));
            }
        }
        return 1;
    }

    /// libjpeg fails by `longjmp`, so `action` must hold nothing that has a destructor.
    template <class Action>
    void call(const Action& action) {
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg reports errors no other way.
        if (setjmp(way_out_) != 0) {
            std::array<char, JMSG_LENGTH_MAX> cause{};
            errors_.format_message(common(), cause.data());
            file_.fail(cause.data());
        }
        action();
    }

    j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&jpeg_); }
    static JpegDecoder& of(void* client_data) { return *static_cast<JpegDecoder*>(client_data); }

    static void give_up(j_common_ptr jpeg) {
        std::longjmp(of(jpeg->client_data).way_out_, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
    }

    /// After most warnings libjpeg would make up the pixels.
    static void on_message(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
            code != JWRN_NOT_SEQUENTIAL && code != JWRN_ADOBE_XFORM) {
            give_up(jpeg);
        }
    }

    /// A scan of a few bytes costs a pass over the whole image. Real files have about ten. A job
    /// that is to stop leaves by the same way.
    static void watch_scans(j_common_ptr jpeg) {
        if (constexpr int most = 100;
            of(jpeg->client_data).jpeg_.input_scan_number > most || is_stopping()) {
            ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, most);
        }
    }

    static boolean refill(j_decompress_ptr jpeg) {
        JpegDecoder& self = of(jpeg->client_data);
        // Never past the end, which would make any damage near it look like a cut.
        const std::size_t left = std::max<std::size_t>(self.file_.input().bytes.peek(0).size(), 1);
        const std::span buffer(self.buffer_.data(), std::min(left, self.buffer_.size()));
        self.source_.next_input_byte = buffer.data();
        self.source_.bytes_in_buffer = self.file_.read(buffer);
        if (self.source_.bytes_in_buffer == 0) {
            ERREXIT(jpeg, JERR_INPUT_EOF);
        }
        return TRUE;
    }

    static void skip(j_decompress_ptr jpeg, long count) {
        for (; count > 0; --count, ++jpeg->src->next_input_byte, --jpeg->src->bytes_in_buffer) {
            if (jpeg->src->bytes_in_buffer == 0) {
                refill(jpeg);
            }
        }
    }

    ImageFile& file_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    jpeg_source_mgr source_{};
    jpeg_progress_mgr progress_{};
    std::jmp_buf way_out_{};
    std::array<std::uint8_t, 4096> buffer_{};
};

} // namespace

void decode_jpeg(ImageFile& file) {
    if (file.input().wants_next()) {
        file.add(JpegDecoder(file).decode());
    }
}

} // namespace vivace::detail
