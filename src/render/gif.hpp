#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "format/streams.hpp"
#include "render/picture.hpp"

struct GifFileType;

namespace vivace::detail {

/// Streams a looping GIF. It remembers one frame, so that the next can leave transparent whatever
/// did not change, which makes most patterns several times smaller.
class GifWriter {
public:
    GifWriter(Sink& sink, std::int32_t width, std::int32_t height, const Palette& palette,
              double frames_per_second);
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    void add_frame(Picture& picture);
    void finish();

private:
    struct Closer {
        void operator()(GifFileType* file) const;
    };

    static int on_bytes(GifFileType* file, const unsigned char* bytes, int count);
    void check(int status) const;

    Sink& sink_;
    int delay_; // In hundredths of a second.
    std::vector<Ink> shown_;
    /// What the sink threw, held while giflib, which is C, returns.
    std::exception_ptr failure_;
    std::unique_ptr<GifFileType, Closer> file_; // Last, since closing it writes.
};

} // namespace vivace::detail
