/// Stands in for format/bytes/gzip.cpp, since zlib is not built for WebAssembly. The browser
/// unpacks a gzip file before the session sees it, and Boost's inflater serves for a zip.

#include "format/bytes/gzip.hpp"

#include <boost/beast/zlib/inflate_stream.hpp>
#include <boost/crc.hpp>

#include <vivace/error.hpp>

namespace vivace::detail {

bool unpack(ByteReader& bytes, const std::string& name) {
    if (bytes.peek(2).starts_with("\x1f\x8b")) {
        throw Error(name + ": it is compressed more than once; unpack it first");
    }
    return false;
}

ByteReader::Fill inflating(std::string_view packed) {
    namespace zlib = boost::beast::zlib;
    return [packed,
            stream = std::make_shared<zlib::inflate_stream>()](std::span<char> buffer) mutable {
        zlib::z_params call{packed.data(), packed.size(), 0, buffer.data(), buffer.size()};
        boost::beast::error_code ignored;
        stream->write(call, zlib::Flush::sync, ignored);
        packed.remove_prefix(packed.size() - call.avail_in);
        return buffer.size() - call.avail_out;
    };
}

std::uint32_t crc32_after(std::uint32_t sum, std::string_view bytes) {
    // Boost takes the remainder so far, with its bits in the other order.
    boost::crc_32_type crc(__builtin_bitreverse32(~sum));
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

} // namespace vivace::detail
