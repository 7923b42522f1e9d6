#pragma once

#include <string_view>

#include <vivace/io.hpp>

#include "format/bytes/byte_reader.hpp"

namespace vivace::detail {

bool starts_as_pbm(std::string_view start);
bool starts_as_pbm(ByteReader& bytes);

/// Streams the raster straight into the board's bitmap. `options.memory` is not 0.
Pattern read_pbm(ByteReader& bytes, std::string_view name, const ReadOptions& options);

} // namespace vivace::detail
