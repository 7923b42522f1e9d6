/// Catagolue's names for objects, such as `xq4_153` for the glider.
///
/// After the prefix (`xs` and the population, or `xp` or `xq` and the period) comes the object's
/// bounding box in bands five rows high, joined by `z`. Each column of a band is one base-32 digit
/// whose lowest bit is its top cell; `w`, `x` and `y` shorten runs of empty columns.
#pragma once

#include <string>
#include <string_view>

#include "pattern/bitmap.hpp"
#include "pattern/cells.hpp"

namespace vivace::detail {

/// Whether `text` starts as an apgcode does: `xs`, `xp` or `xq`, a number and `_`.
bool has_apgcode_prefix(std::string_view text);

/// The cells of a whole apgcode, with the corner of their box at (0, 0). Throws `Error` on a bad
/// code, and `MemoryError` if they need more than `memory` bytes (0 for the default).
Cells decode_apgcode(std::string_view code, std::uint64_t memory = 0);

/// The part after the `_` for the live cells of `bitmap` as they lie, whatever margin they have:
/// `33` for a block, `0` for no cells.
std::string encode_apgcode_body(const Bitmap& bitmap);

} // namespace vivace::detail
