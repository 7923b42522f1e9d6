/// Stands in for the decoders in format/image/. The browser decodes an image, and the session gets
/// its pixels as PAM, so only a damaged or gzipped one comes this far.

#include "format/image/image.hpp"

namespace vivace::detail {

void decode_png(ImageFile& file) {
    file.fail("it is cut off or damaged, or must be unpacked first");
}

void decode_jpeg(ImageFile& file) {
    decode_png(file);
}

void decode_gif(ImageFile& file) {
    decode_png(file);
}

} // namespace vivace::detail
