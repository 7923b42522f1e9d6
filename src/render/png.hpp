#pragma once

#include <functional>
#include <optional>
#include <string>

#include "render/picture.hpp"

namespace vivace::detail {

/// The bytes of a PNG file.
/// Nothing if `keep_going`, which is asked every few rows, said no.
std::optional<std::string> encode_png(Picture& picture, const Palette& palette, const std::function<bool()>& keep_going);

} // namespace vivace::detail
