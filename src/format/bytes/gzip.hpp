/// gzip as a filter on streams of bytes, in both directions.
#pragma once

#include <memory>
#include <string>

#include "format/bytes/byte_reader.hpp"
#include "format/bytes/sink.hpp"

namespace vivace::detail {

/// Makes `bytes` give what they hold, if they are gzip, and says whether they were. Reading then
/// throws `Error`, naming `name`, if the data is damaged or cut off.
bool unpack(ByteReader& bytes, const std::string& name);

std::unique_ptr<Sink> gzipped(std::unique_ptr<Sink> sink);

} // namespace vivace::detail
