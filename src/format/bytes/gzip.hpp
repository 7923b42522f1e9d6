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

/// Unpacks a bare deflate stream, as a zip holds it. At a fault it gives no more.
ByteReader::Fill inflating(std::string_view packed);
/// The checksum of gzip and zip, of `bytes` after others whose checksum was `sum`.
std::uint32_t crc32_after(std::uint32_t sum, std::string_view bytes);

} // namespace vivace::detail
