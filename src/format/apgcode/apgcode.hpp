/// Catagolue's names for objects, such as `xq4_153` for the glider.
///
/// After the prefix (`xs` and the population, or `xp` or `xq` and the period) comes the object's
/// bounding box in bands five rows high, joined by `z`. Each column of a band is one base-32 digit
/// whose lowest bit is its top cell; `w`, `x` and `y` shorten runs of empty columns.
#pragma once

#include <string>
#include <string_view>

#include "pattern/cells.hpp"
#include "pattern/shape.hpp"

namespace vivace::detail {

/// Whether `text` starts as an apgcode does: `xs`, `xp` or `xq`, a number and `_`.
bool has_apgcode_prefix(std::string_view text);

/// The cells of a whole apgcode, with the corner of their box at (0, 0). Throws `Error` on a bad
/// code.
Cells decode_apgcode(std::string_view code, const Rule& rule = {});

/// The part after the first `_`: `33` for a block, `0` for no cells. With more states there is a
/// code for each of their bits, joined by `_`. The shape has sides below 2^26.
std::string encode_apgcode_body(const Shape& shape, Isometry turn = {}, const Rule& rule = {});

} // namespace vivace::detail
