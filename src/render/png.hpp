#pragma once

#include <optional>
#include <string>

#include "render/picture.hpp"

namespace vivace::detail {

/// The bytes of a PNG file.
/// Nothing if `keep_going` said no.
std::optional<std::string> encode_png(Picture& picture, const Palette& palette,
                                      const KeepGoing& keep_going);

} // namespace vivace::detail
