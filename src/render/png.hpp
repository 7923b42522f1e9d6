#pragma once

#include <string>

#include "render/picture.hpp"

namespace vivace::detail {

/// The bytes of a PNG file.
std::string encode_png(Picture& picture, const Palette& palette);

} // namespace vivace::detail
