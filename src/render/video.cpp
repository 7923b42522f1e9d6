#include <algorithm>
#include <cmath>
#include <system_error>

#include <fmt/core.h>

#include <vivace/error.hpp>

#include "core/text/printable.hpp"
#include "core/text/scan.hpp"
#include "core/work.hpp"
#include "format/bytes/byte_reader.hpp"
#include "platform/process.hpp"
#include "render/encoders.hpp"

namespace vivace::detail {
namespace {

/// Players take only even sides.
std::int32_t video_side(std::int32_t pixels) {
    return pixels + (pixels % 2);
}

platform::CommandLine ffmpeg_command(const Shot& shot, double frames_per_second,
                                     const std::string& file) {
    // The codec is the one that this ffmpeg prefers for the container. Colours are named, since
    // players guess them differently.
    const std::string words = fmt::format(
        "-v error -f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {} -i pipe:0 "
        "-vf scale=out_color_matrix=bt709:flags=area+accurate_rnd -pix_fmt yuv420p "
        "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv {} {}",
        video_side(shot.width), video_side(shot.height), frames_per_second,
        file.ends_with("mp4") ? "-crf 18 -movflags +faststart" : "-crf 24 -b:v 0 -cpu-used 4",
        file);
    platform::CommandLine command{absolute(find_ffmpeg()).string()};
    for (std::string_view rest = words; !rest.empty();) {
        command.emplace_back(scan::take_word(rest));
    }
    return command;
}

class VideoWriter final : public FrameWriter {
public:
    VideoWriter(Sink& sink, std::string_view container, const Shot& shot, Palette palette,
                double frames_per_second)
        : sink_(sink), palette_(std::move(palette)), frames_per_second_(frames_per_second),
          file_(fmt::format("video.{}", container)),
          ffmpeg_(ffmpeg_command(shot, frames_per_second, file_), {.folder = folder_.path()}) {}

    void add_frame(Picture& picture, double seconds) override {
        for (long copy = std::max(std::lround(seconds * frames_per_second_), 1L); copy > 0;
             --copy) {
            for (std::int32_t y = 0; y < video_side(picture.height()); ++y) {
                send_row(y < picture.height() ? picture.row(y) : std::span<const Ink>(),
                         video_side(picture.width()));
            }
        }
    }

    void finish() override {
        ffmpeg_.send(pixels_);
        ffmpeg_.close_input();
        while (!ffmpeg_.ending()) {
            exchange();
        }
        std::error_code ignored;
        if (!ffmpeg_.ending()->is_success || ffmpeg_.unsent() > 0 || ffmpeg_.why_no_room() ||
            !exists(folder_.path() / file_, ignored)) {
            fail();
        }
        ByteReader video = ByteReader::of_file(folder_.path() / file_);
        for (std::string_view piece = video.peek(1); !piece.empty();
             piece = video.peek(ByteReader::chunk_size)) {
            sink_.write(piece);
            video.skip(piece.size());
        }
    }

private:
    void send_row(std::span<const Ink> row, std::size_t width) {
        std::size_t at = pixels_.size();
        pixels_.resize(at + (3 * width));
        for (std::size_t x = 0; x < width; ++x) {
            const Colour colour = palette_[x < row.size() ? row[x] : ink::background];
            for (const std::uint8_t channel : {colour.red, colour.green, colour.blue}) {
                pixels_[at++] = static_cast<char>(channel);
            }
        }
        if (pixels_.size() < ByteReader::chunk_size) {
            return;
        }
        ffmpeg_.send(pixels_);
        pixels_.clear();
        while (ffmpeg_.unsent() > 0) {
            exchange();
            if (ffmpeg_.ending()) {
                fail();
            }
        }
    }

    void exchange() {
        check_limits();
        ffmpeg_.exchange(std::chrono::milliseconds(20));
    }

    [[noreturn]] void fail() const {
        if (const auto why = ffmpeg_.why_no_room()) {
            throw Error("ffmpeg made no video: " + *why);
        }
        constexpr std::size_t longest = 200;
        const std::string_view cause = scan::first_line(scan::trim(ffmpeg_.errors()));
        throw Error(fmt::format("ffmpeg made no video ({}{}{}); try another format, or a smaller "
                                "scale",
                                ffmpeg_.ending()->description, cause.empty() ? "" : ": ",
                                printable(scan::trim(cause.substr(0, longest)))));
    }

    Sink& sink_;
    Palette palette_;
    double frames_per_second_;
    std::string file_;
    std::string pixels_; // Not yet sent.
    platform::ScratchFolder folder_;
    platform::Process ffmpeg_; // Last, so that it ends before its folder goes.
};

} // namespace

std::filesystem::path find_ffmpeg() {
    const auto program = platform::find_program("ffmpeg");
    if (!program) {
        throw Error("a video needs ffmpeg, and there is none on the PATH; install it (see "
                    "ffmpeg.org), or make a GIF");
    }
    return *program;
}

std::unique_ptr<FrameWriter> video_writer(Sink& sink, std::string_view container, const Shot& shot,
                                          const Palette& palette, double frames_per_second) try {
    return std::make_unique<VideoWriter>(sink, container, shot, palette, frames_per_second);
} catch (const std::system_error& failure) {
    throw Error(fmt::format("cannot run ffmpeg: {}", platform::reason(failure)));
}

} // namespace vivace::detail
