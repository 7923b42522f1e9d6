/// Stands in for format/bytes/gzip.cpp. The browser unpacks a file before the session sees it.

#include "format/bytes/gzip.hpp"

#include <vivace/error.hpp>

namespace vivace::detail {

bool unpack(ByteReader& bytes, const std::string& name) {
    if (bytes.peek(2).starts_with("\x1f\x8b")) {
        throw Error(name + ": it is compressed more than once; unpack it first");
    }
    return false;
}

} // namespace vivace::detail
