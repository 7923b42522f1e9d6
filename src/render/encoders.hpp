/// Pictures as the bytes of files. None of these commits its sink.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "format/bytes/sink.hpp"
#include "render/picture.hpp"

namespace vivace::detail {

void write_png(Picture& picture, const Palette& palette, Sink& sink);

/// One path for each colour, in which a unit is a cell, or zoomed out a square of them. It uses
/// nothing else of SVG, so that editors and converters to PDF keep it as it is.
void write_svg(const Picture& picture, const Palette& palette, Sink& sink);

/// Makes a film of pictures that all have one size.
class FrameWriter {
public:
    FrameWriter() = default;
    FrameWriter(const FrameWriter&) = delete;
    FrameWriter& operator=(const FrameWriter&) = delete;
    virtual ~FrameWriter() = default;

    /// It is shown for `seconds`, as nearly as the format can.
    virtual void add_frame(Picture& picture, double seconds) = 0;
    virtual void finish() = 0;
};

/// Streams a looping GIF. It remembers one frame, so that the next can leave transparent whatever
/// did not change, which makes most patterns several times smaller.
std::unique_ptr<FrameWriter> gif_writer(Sink& sink, const Shot& shot, const Palette& palette);

/// `container` is `mp4` or `webm`. The user's ffmpeg is piped the pixels, and writes into a private
/// folder, since it must seek in its file. Only a whole video is copied from there to the sink.
std::unique_ptr<FrameWriter> video_writer(Sink& sink, std::string_view container, const Shot& shot,
                                          const Palette& palette, double frames_per_second);
/// Throws `Error`, saying how to get it, if there is none on the PATH.
std::filesystem::path find_ffmpeg();

} // namespace vivace::detail
