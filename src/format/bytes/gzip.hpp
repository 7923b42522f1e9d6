/// gzip as a filter on streams of bytes, in both directions.
#pragma once

#include <memory>
#include <string>

#include "format/bytes/byte_reader.hpp"
#include "format/streams.hpp"

namespace vivace::detail {

bool starts_as_gzip(ByteReader& bytes);

/// Reading throws `Error`, naming `name`, if the data is damaged or cut off.
ByteReader gunzipped(ByteReader packed, std::string name);

std::unique_ptr<Sink> gzipped(std::unique_ptr<Sink> sink);

} // namespace vivace::detail
